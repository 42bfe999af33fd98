"""The typed inside of a machine: its record, its devices and its run loop. It knows no ROM."""
