"""What the debugger and the profiler see of a machine that runs one instruction at a time."""
