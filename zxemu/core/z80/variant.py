"""Which CPU is being compiled: `zilog` or `z80n`."""

from importlib import import_module

from zxemu.core.build import target

_variant = import_module(f"zxemu.core.z80.{target.variant_for(target.family)}")

execute_spare = _variant.execute_spare
save_nmi_return = _variant.save_nmi_return
take_interrupt_return = _variant.take_interrupt_return
