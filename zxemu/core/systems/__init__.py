"""The computers. Each gives the CPU a bus, keeps time, and signals to whatever is wired in."""
