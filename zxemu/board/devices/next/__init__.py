"""The parts of the ZX Spectrum Next."""
