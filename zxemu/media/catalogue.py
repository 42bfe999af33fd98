"""The ROMs and programs that zxemu knows by name. Other people's files are pinned by SHA-256."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class PinnedFile:
    """Somebody else's file, which this project does not carry."""

    media_name: str  # its path in the media folder
    size_bytes: int
    sha256: str
    terms: str
    source: str | None = None  # OWNER/REPOSITORY/COMMIT/PATH on GitHub; None if skoolkit ships it

    def matches(self, data: bytes) -> bool:
        return len(data) == self.size_bytes and hashlib.sha256(data).hexdigest() == self.sha256


@dataclass(frozen=True)
class Program:
    name: str
    title: str
    model: str
    credit: str
    file: PinnedFile | str  # a string is a path in the project's own `tapes` folder
    keys: str = ""  # how it is played, in a line


_AMSTRAD = (
    "Copyright Amstrad, who allow it to be distributed for use with emulators but keep the "
    "copyright. It may not be sold or built into hardware."
)
_TIMEX = (
    "Derived from code that is copyright Amstrad, who allow it to be distributed for use with "
    "emulators. It may not be sold or built into hardware. Amstrad's permission does not speak "
    "for the changes made by Timex."
)
_NINE_TILES = (
    "Copyright Nine Tiles Networks Ltd, and not covered by Amstrad's permission. zxemu knows of "
    "no general permission to distribute it: check that you may use it."
)
_PENTAGON = (
    "Derived from code that is copyright Amstrad, who allow it to be distributed for use with "
    "emulators. It may not be sold or built into hardware. Amstrad's permission does not speak "
    "for the changes made for the Pentagon, whose authors are unknown."
)
_TECHNOLOGY_RESEARCH = (
    "Copyright Technology Research Ltd. zxemu knows of no general permission to distribute it: "
    "check that you may use it."
)
NEXT_TERMS = (
    "Part of NextZXOS, copyright Garry Lancaster and SpecNext Ltd, under the Next License. It is "
    "free, but may be copied only with the whole distribution, and never sold."
)
_BEGG = "By Matthew Begg, under CC BY-SA 4.0."

_FUSE = "libretro/fuse-libretro/000a8ae51a5141d75c109a22150e37ba06d57910/fuse/roms"
_EIGHTY_ONE = "charlierobson/EightyOne/4de3cdb8cff0060ad03e43ae2681b0628a9c5f5d/Source/ROMs"
_ZESARUX = "chernandezba/zesarux/00f61ee980d5ae0d97b69f974fa48836279b54de/src"
TBBLUE = "zxrepo/tbblue/9743015b44844e68e23ef333fa9dc8d7caedc737"
_TEN_LINERS = "marvbloke/BASIC10Liners/3be7422a3ae18ba68daecc09ddbbb4b83eb87165/2026"

ROMS: dict[str, PinnedFile] = {
    "48": PinnedFile(
        "roms/48.rom",
        16384,
        "d55daa439b673b0e3f5897f99ac37ecb45f974d1862b4dadb85dec34af99cb42",
        _AMSTRAD,
    ),
    "128-0": PinnedFile(
        "roms/128-0.rom",
        16384,
        "3ba308f23b9471d13d9ba30c23030059a9ce5d4b317b85b86274b132651d1425",
        _AMSTRAD,
    ),
    "128-1": PinnedFile(
        "roms/128-1.rom",
        16384,
        "8d93c3342321e9d1e51d60afcd7d15f6a7afd978c231b43435a7c0757c60b9a3",
        _AMSTRAD,
    ),
    "plus2-0": PinnedFile(
        "roms/plus2-0.rom",
        16384,
        "51dc881d1d3e8242972390224e7cfd8650987d9a620e086aca9dfdf6988fcbf1",
        _AMSTRAD,
    ),
    "plus2-1": PinnedFile(
        "roms/plus2-1.rom",
        16384,
        "ae6d95f1e6d16c3d1c947b77e6087952f3204b7930c6cadae3769289a1f5a1b9",
        _AMSTRAD,
    ),
    "plus3-0": PinnedFile(
        "roms/plus3-0.rom",
        16384,
        "841d54545c743a7202fb9b068534ed906a08cc657a19955ae20a8de5af8ab185",
        _AMSTRAD,
        f"{_FUSE}/plus3-0.rom",
    ),
    "plus3-1": PinnedFile(
        "roms/plus3-1.rom",
        16384,
        "6d6ccab28f255b01c8cd89ceab9e7b60247f4610471118092f290f6c7768b7e3",
        _AMSTRAD,
        f"{_FUSE}/plus3-1.rom",
    ),
    "plus3-2": PinnedFile(
        "roms/plus3-2.rom",
        16384,
        "c5590212a269117657ce611acbac582e41e9db87dc78db480da2615e413b2da6",
        _AMSTRAD,
        f"{_FUSE}/plus3-2.rom",
    ),
    "plus3-3": PinnedFile(
        "roms/plus3-3.rom",
        16384,
        "8ec5cb9fd7ec24a041800314bb5a2c99be02f7e50745194eb649ed6d9085bd1f",
        _AMSTRAD,
        f"{_FUSE}/plus3-3.rom",
    ),
    "tc2048": PinnedFile(
        "roms/tc2048.rom",
        16384,
        "8375dc559f35e3584b1141ed1eb50a87c2aba85e560fc7ff5b467c0520dffaf6",
        _TIMEX,
        f"{_FUSE}/tc2048.rom",
    ),
    "ts2068-home": PinnedFile(
        "roms/ts2068-home.rom",
        16384,
        "6338f94b2ee5000b81a64a4f055b8f1d2db6e669e52cafc11233ff63896fae13",
        _TIMEX,
        f"{_FUSE}/tc2068-0.rom",
    ),
    "ts2068-exrom": PinnedFile(
        "roms/ts2068-exrom.rom",
        8192,
        "e52e861bd30c144f174a596233c6f3e5804cff170fdc50d44ba61a1683b8174c",
        _TIMEX,
        f"{_FUSE}/tc2068-1.rom",
    ),
    "zx80": PinnedFile(
        "roms/zx80.rom",
        4096,
        "9374711cb6a5fd53c1c98d1d20ecb444d01d621a322f3d066ef216d515ac5161",
        _NINE_TILES,
        f"{_EIGHTY_ONE}/zx80.rom",
    ),
    "zx81": PinnedFile(
        "roms/zx81.edition3.rom",
        8192,
        "14ad84f4243efcd41587ff46ab932d11087043e8d455a1ed2a227b9657828dfa",
        _NINE_TILES,
        f"{_EIGHTY_ONE}/zx81.edition3.rom",
    ),
    "pentagon": PinnedFile(
        "roms/pentagon.rom",
        32768,
        "7b88abff5964f0cf38481ac51bf035be2c01b8827569876b3d15eb3ac340fef3",
        _PENTAGON,
        f"{_ZESARUX}/pentagon.rom",
    ),
    "trdos": PinnedFile(
        "roms/trdos-5.03.rom",
        16384,
        "91259fca6a8ded428cc24046f5b48b31d4043f2afbd9087d8946eaf4e10d71a5",
        _TECHNOLOGY_RESEARCH,
        f"{_EIGHTY_ONE}/FDCs/beta128.trdos.v5-03.rom",
    ),
    "next": PinnedFile(
        "roms/enNextZX.rom",
        65536,
        "c10d0383b9e6863ee6747cce4a058d598dc350636b6741b41b9ed71157a3c4d4",
        NEXT_TERMS,
        f"{TBBLUE}/machines/next/enNextZX.rom",
    ),
    "next-divmmc": PinnedFile(
        "roms/enNxtmmc.rom",
        8192,
        "18aef1e700c863e8f74e9565ad9b74f35ef29e92950b109e0d3d04e369cacdb2",
        NEXT_TERMS,
        f"{TBBLUE}/machines/next/enNxtmmc.rom",
    ),
    "next-multiface": PinnedFile(
        "roms/enNextMf.rom",
        8192,
        "deffe73b985114bc0bca0f684cea6b0aa6caf99bc84710edfbe99d8c23af4212",
        NEXT_TERMS,
        f"{TBBLUE}/machines/next/enNextMf.rom",
    ),
}

PROGRAMS: tuple[Program, ...] = (
    Program(
        "demo",
        "zxemu demo",
        "48k",
        "Border stripes, multicolour and a tune, by this project",
        "demo/demo.tap",
        keys="SPACE returns to BASIC",
    ),
    Program(
        "zx-letterpress",
        "ZX Letterpress",
        "48k",
        "By Matthew Begg, 2026 (CC BY-SA 4.0)",
        PinnedFile(
            "tenliners/zx-letterpress.tap",
            1428,
            "520c72a3297b6f5b0520d7825044561716647b9fffff8e7fc0ee3d35b083f2c1",
            _BEGG,
            f"{_TEN_LINERS}/ZX Letterpress/ZX Letterpress.tap",
        ),
        keys="E D O P move, M adds a tile, DELETE starts again, ENTER plays",
    ),
    Program(
        "ascii-ascent",
        "ASCII Ascent",
        "48k",
        "By Matthew Begg, 2026 (CC BY-SA 4.0)",
        PinnedFile(
            "tenliners/ascii-ascent.tap",
            2071,
            "b218c06f38cedd6bc77589ae3b395fddb653a883a41243c253c731c82aa70fde",
            _BEGG,
            f"{_TEN_LINERS}/ASCII Ascent 120/ASCII Ascent.tap",
        ),
        keys="Arrows move and fight, H spends a punchcard on health",
    ),
    Program(
        "boggle",
        "Boggle",
        "zx80",
        "Our re-creation of Jim Waterman's ZX80 game",
        "boggle/boggle.o",
        keys="S stops the timer, then type each count and ENTER",
    ),
    Program(
        "wordsquare",
        "WORDSQUARE",
        "ts2068",
        "Our re-creation of the program that James Dupuy translated for the TS2068",
        "wordsquare/wordsquare.tap",
        keys="Type words, then ENTER alone. A answers, P prints, M mixes, N new, Q quits",
    ),
    Program(
        "spellbug",
        "Spellbug",
        "ts2068",
        "Our re-creation of an unsigned 1984 game from CATS Library Tape 10",
        "spellbug/spellbug.tap",
        keys="SPACE or fire starts. Type the word and ENTER, or move and fire",
    ),
)
