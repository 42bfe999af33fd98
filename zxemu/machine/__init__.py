"""The public `Machine` and its parts."""
