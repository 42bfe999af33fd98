"""What the snapshot formats share: which RAM a model has, and what hardware zxemu lacks."""

from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.snapshot.contents import BANK_BYTES, Snapshot
from zxemu.models import MODELS, Model

ABSENT_BANK = b"\xff" * BANK_BYTES  # what a 16K reads above its RAM
_ALL_RAM_BANKS = ((0, 1, 2, 3), (4, 5, 6, 7), (4, 5, 6, 3), (4, 7, 6, 3))  # by port 1FFD


def frame_tstates_of(model: str) -> int:
    ula = MODELS[model].ula
    return ula.frame_tstates if ula else 0


def split_48k(memory: bytes) -> dict[int, bytes]:
    return {bank: memory[n * BANK_BYTES :][:BANK_BYTES] for n, bank in enumerate((5, 2, 0))}


def bank_sizes_bytes(model: Model) -> list[int]:
    return [BANK_BYTES] if model.family.has_banks else [k << 10 for k in model.ram_sizes_k]


def check_banks(snapshot: Snapshot) -> None:
    model = MODELS[snapshot.model]
    sizes = bank_sizes_bytes(model)
    for bank in model.banks:
        if len(snapshot.banks.get(bank, b"")) not in sizes:
            raise damaged(f"RAM bank {bank} is missing or of the wrong size")


def ram_byte_at(snapshot: Snapshot, address: int) -> int | None:
    """None where a ROM or a cartridge is paged in."""
    slot, offset = divmod(address, BANK_BYTES)
    banks = (-1, 5, 2, snapshot.port_7ffd & 7)
    if snapshot.port_1ffd & 1:
        banks = _ALL_RAM_BANKS[snapshot.port_1ffd >> 1 & 3]
    memory = snapshot.banks.get(banks[slot])
    return None if memory is None or snapshot.port_f4 >> (address >> 13) & 1 else memory[offset]


def is_sounding(ay_registers: bytes) -> bool:
    return any(level & 0x1F for level in ay_registers[8:11])


def warn_of_missing(hardware: str) -> None:
    warn(f"was saved with {hardware}, which zxemu does not have.")


def stand_in(title: str, model: str) -> str:
    """The nearest model to one that zxemu lacks."""
    warn(f"was saved on a {title}. It runs on the nearest model, the {MODELS[model].title}.")
    return model


def machine_number(numbers: dict[int, str], model: Model, suffix: str) -> int:
    """The first of a format's numbers for the standard machine that this model is."""
    for number, name in numbers.items():
        if name == model.standard_name:
            return number
    raise fault(f"{suffix} cannot name the {model.title}. Write a .zxstate instead.")
