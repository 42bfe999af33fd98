"""Builds the project's own tapes from their sources: `python tapes/build.py [FOLDER]`.

Needs pasmo. Each tape is written beside its source, or under FOLDER.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parent

# Each tape's options to `zxemu build`. NAME.bas is its listing, and NAME.asm becomes NAME.bin.
RECIPES = {
    "demo/demo.tap": "--model 48k --code demo.bin@32768",
    "boggle/boggle.o": "--ram 8 --rem boggle.bin@1",
    "wordsquare/wordsquare.tap": "--model ts2068",
    "spellbug/spellbug.tap": "--model ts2068 --code spellbug.bin@65000",
}


def build(tape: str, folder: Path) -> None:
    source, target = SOURCES / tape, folder.resolve() / tape
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if (assembler := source.with_suffix(".asm")).exists():
            binary = Path(scratch, source.stem + ".bin")
            subprocess.run(["pasmo", assembler.name, binary], cwd=source.parent, check=True)
        command = [sys.executable, "-m", "zxemu", "build", str(source.with_suffix(".bas"))]
        command += ["-o", str(target), *RECIPES[tape].split()]
        subprocess.run(command, cwd=scratch, check=True)


def main() -> None:
    if not shutil.which("pasmo"):
        sys.exit("The tapes need the pasmo assembler. Install it, as with `apt install pasmo`.")
    for tape in RECIPES:
        try:
            build(tape, Path(sys.argv[1]) if sys.argv[1:] else SOURCES)
        except subprocess.CalledProcessError:
            sys.exit(f"{tape} was not built.")


if __name__ == "__main__":
    main()
