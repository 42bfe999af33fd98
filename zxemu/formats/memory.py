"""What the snapshot formats share: which RAM a model has, and where a halted CPU is."""

from zxemu.formats.faults import damaged, warn
from zxemu.formats.snapshot import BANK_BYTES, Registers, Snapshot
from zxemu.models import MODELS


def frame_tstates_of(model: str) -> int:
    ula = MODELS[model].ula
    return ula.frame_tstates if ula else 0


def split_48k(memory: bytes) -> dict[int, bytes]:
    return {bank: memory[n * BANK_BYTES :][:BANK_BYTES] for n, bank in enumerate((5, 2, 0))}


def check_banks(snapshot: Snapshot) -> None:
    is_zx8x = MODELS[snapshot.model].family == "zx8x"
    sizes = [k << 10 for k in MODELS[snapshot.model].ram_sizes_k] if is_zx8x else [BANK_BYTES]
    for bank in MODELS[snapshot.model].banks:
        if len(snapshot.banks.get(bank, b"")) not in sizes:
            raise damaged(f"RAM bank {bank} is missing or of the wrong size")


def stored_pc(registers: Registers) -> int:
    """Files keep a halted CPU on its HALT, so that it halts again when it resumes."""
    return (registers.pc - registers.halted) & 0xFFFF


def stand_in(title: str, model: str) -> str:
    """The nearest model to one that zxemu lacks."""
    warn(f"was saved on a {title}. It runs on the nearest model, the {MODELS[model].title}.")
    return model
