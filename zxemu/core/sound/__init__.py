"""Sound, for any computer: a log of what could be heard, and samples made from it on demand."""
