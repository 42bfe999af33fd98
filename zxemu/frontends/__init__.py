"""Ways for a person or another program to drive the debugger."""
