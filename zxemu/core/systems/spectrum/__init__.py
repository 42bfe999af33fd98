"""The Spectrum and Timex machines."""
