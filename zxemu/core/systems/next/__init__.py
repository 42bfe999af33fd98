"""The ZX Spectrum Next, after the VHDL of its core 3.02.01."""
