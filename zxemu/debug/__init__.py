"""The debugger, the profiler and the disassembler."""
