"""The ZX80 and ZX81, whose CPU makes the picture, and the television that shows it."""
