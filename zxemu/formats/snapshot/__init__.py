"""Snapshots, state files and cartridges."""
