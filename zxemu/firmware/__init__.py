"""What is known of each ROM: its landmarks, tape routines, keyboard, editor and how to load."""
