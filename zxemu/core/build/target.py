"""What is being compiled. `compiler` sets these before it imports any compiled module."""

# The package whose `bus` the CPU is wired to.
family = "bare"

# A watched build logs every bus cycle. A plain build holds no trace of that code.
watched = False
