"""The real ROMs, as the authority on keys, keywords and numbers."""

from importlib.resources import files

from tests.outside import media

_MEDIA_NAMES = {"ts2068": "ts2068-home", "zx80": "zx80", "zx81": "zx81.edition3"}


def rom(dialect):
    if dialect == "48k":
        return (files("skoolkit") / "resources" / "48.rom").read_bytes()
    return media(f"roms/{_MEDIA_NAMES[dialect]}.rom").read_bytes()
