"""How code is made: marking functions, compiling them, and caching and loading the result."""
