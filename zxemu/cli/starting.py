"""Importing the emulator quickly, in a process that is the command's own."""

import gc
import os
import sys
from importlib import import_module

_MACHINE = "zxemu.machine.machine"


def import_machine() -> None:
    if _MACHINE in sys.modules:
        return
    # numpy's linear algebra, which is not needed, would start a spinning thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules last as long as the process, so searching them for garbage, now or at exit, is waste.
    gc.disable()
    try:
        import_module(_MACHINE)
        gc.freeze()
    finally:
        gc.enable()
