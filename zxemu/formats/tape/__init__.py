"""Tapes: their blocks, their files, and turning one into pulses and back."""
