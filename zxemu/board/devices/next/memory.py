"""The Next's paging, with DivMMC and the Multiface."""

from collections.abc import Iterator

import numpy as np

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.families.next import NextBoard
from zxemu.board.sections import BYTE, FLAG, Field, Section
from zxemu.board.wires import Wire
from zxemu.core.systems.next import divmmc, latches, registers, ula_ports
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.packing import pack_array, unpack_array


class Paging(NextPart):
    name = "next-paging"
    is_always_saved = True
    layout = {
        **{port: Field(f"port_{port}", BYTE) for port in ("7ffd", "1ffd", "dffd", "eff7", "123b")},
        "e3": Field("port_e3", BYTE),
        "layer2_offset": Field("layer2_bank_offset", (0, 7)),
        "divmmc": Field("is_divmmc_mapped", FLAG),
        "multiface": Field("is_multiface_mapped", FLAG),
    }

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.AFTER_WRITE, latches.write_7ffd, 0x8003, 0x0001)
        yield Wire(Phase.AFTER_WRITE, latches.write_dffd, 0xF003, 0xD001)
        yield Wire(Phase.AFTER_WRITE, latches.write_1ffd, 0xF003, 0x1001)
        yield Wire(Phase.AFTER_WRITE, latches.write_eff7, 0xF0FF, 0xE0F7)
        yield Wire(Phase.AFTER_WRITE, latches.write_123b, 0xFFFF, 0x123B)
        yield Wire(Phase.READ, latches.read_123b, 0xFFFF, 0x123B)
        yield Wire(Phase.REGISTER_WRITTEN, latches.remap_slot, 0xF8, registers.FIRST_MMU)
        banks = registers.CONFIGURED_BANK, registers.LAYER2_BANK, registers.LAYER2_SHADOW_BANK
        yield from after_writes_to(latches.remap, *banks, registers.ALTERNATE_ROM)
        yield from after_writes_to(latches.change_mapping_mode, registers.MAPPING_MODE)
        for number, write, read in (
            (0x08, latches.write_08, latches.read_08),
            (0x69, latches.write_69, latches.read_69),
            (0x8E, latches.write_8e, latches.read_8e),
        ):
            yield from (*after_writes_to(write, number), *on_reads_of(read, number))

    def reset(self) -> None:
        for field in self.layout.values():
            setattr(self.board.z, field.path, 0)

    def save(self) -> Section:
        """The ROMs are not in it, only what differs from them."""
        changes = self.board.system_memory ^ self.board.system_memory_at_power_on()
        return super().save() | {"system_memory": pack_array(changes)}

    def load(self, section: Section) -> None:
        super().load(section)
        memory = self.board.system_memory
        memory[:] = self.board.system_memory_at_power_on()
        changes = unpack_array(section["system_memory"], np.uint8, len(memory))
        memory[: len(changes)] ^= changes
        self.board.apply_settings()


class Overlays(NextPart):
    name = "next-nmi"
    state_type = divmmc.Overlays
    state: divmmc.Overlays
    layout = {
        "drive_pressed": Field("is_drive_pressed", FLAG),
        "divmmc_in_nmi": Field("is_divmmc_in_nmi", FLAG),
        "multiface_in_nmi": Field("is_multiface_in_nmi", FLAG),
        "multiface_visible": Field("is_multiface_visible", FLAG),
    }

    def __init__(self, board: NextBoard) -> None:
        super().__init__(board)
        board.z.watched_fetches[list(divmmc.WATCHED_ADDRESSES)] = 1

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.FETCH, divmmc.notice_fetch)
        yield Wire(Phase.RETURN, divmmc.notice_retn, 0xFF, divmmc.RETN)
        yield Wire(Phase.WRITE, divmmc.write_e3, 0xFF, 0xE3)
        yield Wire(Phase.READ, divmmc.read_e3, 0xFF, 0xE3)
        yield Wire(Phase.READ, divmmc.read_multiface, 0x5F, 0x1F)
        yield Wire(Phase.WRITE, divmmc.write_multiface, 0x5F, 0x1F)
        yield Wire(Phase.READ, divmmc.trap_disk_read, 0xE003, 0x2001)
        yield Wire(Phase.WRITE, divmmc.trap_disk_write, 0xF003, 0x3001)
        yield from after_writes_to(divmmc.ask_for_nmi, registers.RESET)
        yield from after_writes_to(divmmc.clear_mapram, registers.PERIPHERALS_4)
        enables = registers.PERIPHERALS_5, registers.FIRST_PORT_ENABLES + 1
        yield from after_writes_to(divmmc.obey_enables, *enables)

    def reset(self) -> None:
        self.state.buffer[:] = 0


class UlaPorts(NextPart):
    name = "next-ula"
    layout = {"fe": Field("port_fe", (0, 0x1F)), "ff": Field("port_ff", BYTE)}

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.READ, ula_ports.read_fe, 1, 0)
        yield Wire(Phase.AFTER_WRITE, ula_ports.write_fe, 1, 0)
        yield Wire(Phase.READ, ula_ports.read_ff, 0xFF, 0xFF)
        yield Wire(Phase.AFTER_WRITE, ula_ports.write_ff, 0xFF, 0xFF)

    def reset(self) -> None:
        self.board.z.port_fe = self.board.z.port_ff = 0
