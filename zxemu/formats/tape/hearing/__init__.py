"""From recorded sound back to pulses and blocks."""
