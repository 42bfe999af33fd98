"""A model with what is fitted to it, as the user chooses it in the window."""

from dataclasses import asdict, dataclass
from typing import Any

from zxemu.board.assembly import addons_for
from zxemu.machine.machine import Machine, board_of
from zxemu.models import MODELS, Model

_OPTIONS_THAT_CHOOSE = ("model", "ram", "addons", "usr0", "rom")


@dataclass(frozen=True)
class Hardware:
    """Its fields are named as the arguments of `zxemu.open`."""

    model: str
    ram: int
    addons: tuple[str, ...] = ()
    usr0: bool = False

    @classmethod
    def of(cls, machine: Machine, *, usr0: bool = False) -> "Hardware":
        return cls(machine.model, board_of(machine).ram_k, machine.addons, usr0)

    @classmethod
    def from_stored(cls, stored: object) -> "Hardware | None":
        match stored:
            case {
                "model": str(model),
                "ram": int(ram),
                "addons": list(addons),
                "usr0": bool(usr0),
            } if model in MODELS:
                return cls(model, ram, tuple(map(str, addons)), usr0)
        return None

    def as_options(self) -> dict[str, Any]:
        return asdict(self)

    def moved_to(self, model: Model) -> "Hardware":
        """Another model, with as much of this as fits it."""
        return Hardware(
            model.name,
            self.ram if self.ram in model.ram_sizes_k else model.ram_k,
            tuple(name for name in self.addons if name in addons_for(model)),
            self.usr0 and has_usr0_mode(model),
        )

    def __str__(self) -> str:
        model = MODELS[self.model]
        extras = [f"{self.ram}K"] * (self.ram != model.ram_k) + list(self.addons)
        extras += ["USR 0"] * self.usr0
        return f"{model.title} with {', '.join(extras)}" if extras else model.title


def has_usr0_mode(model: Model) -> bool:
    return model.dialect == "128k"


def chooses_hardware(options: dict[str, Any]) -> bool:
    return any(options.get(name) for name in _OPTIONS_THAT_CHOOSE)
