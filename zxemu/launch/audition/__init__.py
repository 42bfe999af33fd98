"""Trying a tape on the machines that it may be for, out of sight, to find one on which it runs."""
