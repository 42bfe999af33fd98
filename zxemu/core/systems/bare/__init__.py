"""The CPU on its own, with 64K of RAM."""
