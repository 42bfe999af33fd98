"""What is being compiled. `compiler` sets these before it imports any compiled module."""

# The package whose `bus` the CPU is wired to.
family = "bare"

# A watched build logs every bus cycle. A plain build holds no trace of that code.
watched = False

# This build is one instruction whose bytes are given, from which ROMs are translated.
knows_code = False

# The interpreter looks out for jumps into a translated ROM.
hands_over = False


def variant_for(family_name: str) -> str:
    """The module of `z80` that has what is peculiar to that family's CPU."""
    return "z80n" if family_name == "next" else "zilog"
