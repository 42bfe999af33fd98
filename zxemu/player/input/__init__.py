"""The host's keys and gamepads, and what they do to the machine."""
