"""Starting what is on a disk, as a user would."""
