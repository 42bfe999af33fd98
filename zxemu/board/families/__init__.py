"""A board for each family: its memory map, its picture and its part of a snapshot."""
