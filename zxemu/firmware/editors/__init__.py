"""Driving each kind of line editor."""
