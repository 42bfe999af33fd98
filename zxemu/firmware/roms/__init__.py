"""A module for each set of ROMs, with its `Firmware` record."""
