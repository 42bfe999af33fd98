"""From blocks to pulses and sound."""
