"""Devices that more than one machine has. Each catches up with the clock only when touched."""
