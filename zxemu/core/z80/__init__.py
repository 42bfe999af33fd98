"""The NMOS Zilog Z80. It knows only a bus, which counts the time."""
