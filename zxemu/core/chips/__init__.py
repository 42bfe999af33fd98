"""Chips and peripherals. None knows a machine, and each catches up with the clock when touched.

Every module here is compiled, so a new one needs no mention elsewhere in the core.
"""
