"""SD cards: an image that is cheap to copy, and the FAT16 file system on it."""
