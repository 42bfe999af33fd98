"""Translating a ROM to the host's code, through the same source that the interpreter is."""
