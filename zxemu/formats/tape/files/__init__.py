"""A module for each kind of tape file."""
