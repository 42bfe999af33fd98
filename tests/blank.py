"""Machines with a stand-in for the ROM, for tests of hardware that must run anywhere."""

import zxemu

_ROM_K = {"128k": 32, "plus2": 32, "plus2a": 64, "plus3": 64, "ts2068": 24, "zx80": 4, "zx81": 8}
_ROM_K |= {"pentagon": 48, "next": 80}


def blank(model, code=b"", **options):
    """Each 8K of the ROM is filled with its own number, after `code`."""
    adds_beta = model != "pentagon" and "beta" in options.get("addons", ())
    size = (_ROM_K.get(model, 16) + 16 * adds_beta) * 1024
    rom = bytes(address >> 13 for address in range(0, size, 1024) for _ in range(1024))
    return zxemu.Machine(model, rom=code + rom[len(code) :], **options)
