"""How a machine is built, beyond its model."""

from typing import NamedTuple

from zxemu.arguments import one_of, whole_number
from zxemu.errors import UsageError
from zxemu.models import Model


class Options(NamedTuple):
    ram_k: int
    late_timing: bool
    issue2: bool
    refresh_hz: int | None
    printer: bool | None  # None where the user has not said
    joystick: str | None
    sample_rate: int
    stereo: bool
    addons: tuple[str, ...]
    has_own_rom: bool
    translate: bool | None = None  # None leaves it to the environment
    rom_folder: str | None = None  # to search first, for what else the firmware needs

    def check(self, model: Model) -> None:
        whole_number(self.sample_rate, "sample_rate", 192_000, 8000)
        checked_ram_k(model, self.ram_k)
        if not model.ula and (self.late_timing or self.issue2):
            raise UsageError(f"Late timing and issue 2 are for Spectrums, not the {model.title}.")
        if self.refresh_hz is not None:
            what = f"The {model.title}'s refresh rate in Hz"
            one_of(self.refresh_hz, what, model.refresh_rates_hz)


def checked_ram_k(model: Model, ram_k: int | None) -> int:
    if ram_k is None:
        return model.ram_k
    return one_of(ram_k, f"The {model.title}'s RAM in K", model.ram_sizes_k)
