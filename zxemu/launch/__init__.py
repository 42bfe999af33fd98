"""From a file to a running machine, and back."""
