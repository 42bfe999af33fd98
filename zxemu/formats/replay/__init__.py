"""Input recordings: a snapshot, and all that the CPU read from its ports afterwards."""
