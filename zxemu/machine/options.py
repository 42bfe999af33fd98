"""How a machine is built, beyond its model."""

from dataclasses import dataclass

from zxemu.errors import UsageError
from zxemu.machine.arguments import one_of, whole_number
from zxemu.models import Model

ZX8X_RAM_SIZES_K = (1, 2, 4, 8, 16)


@dataclass(frozen=True)
class Options:
    ram_k: int
    late_timing: bool
    issue2: bool
    refresh_hz: int | None
    printer: bool
    sample_rate: int
    stereo: bool

    def check(self, model: Model) -> None:
        whole_number(self.sample_rate, "sample_rate", 192_000, 8000)
        ram_sizes_k: tuple[int, ...] = ZX8X_RAM_SIZES_K
        rates_hz: tuple[int, ...] = (50, 60)
        if model.ula:
            ram_sizes_k = (model.ram_k,)
            rates_hz = (round(model.clock_hz / model.ula.frame_tstates),)
        elif self.late_timing or self.issue2:
            raise UsageError(f"Late timing and issue 2 are for Spectrums, not the {model.title}.")
        one_of(self.ram_k, f"The {model.title}'s RAM in K", ram_sizes_k)
        if self.refresh_hz is not None:
            one_of(self.refresh_hz, f"The {model.title}'s refresh rate in Hz", rates_hz)
