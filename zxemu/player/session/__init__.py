"""The machine in the window, its past and its files."""
