"""Floppy disks: what is on their surface, the files that hold that, and their filing systems."""
