"""The window, the picture and the sound."""
