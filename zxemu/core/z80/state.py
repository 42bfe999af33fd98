"""The CPU's registers and clock, which begin every machine's record."""

from enum import IntEnum

from zxemu.core.records import Array, Derived, Record, overlay, records

# Positions in `Cpu.pairs`. The first four are the numbers that opcodes use.
BC, DE, HL, SP, IX, IY = range(6)

NEVER = 1 << 62  # a time or count that is never reached

BUS_LOG_CYCLES = 128


class Stop(IntEnum):
    """The bits of `Cpu.stop`: why the core has returned early."""

    DEVICE = 1
    PROBE = 2


class Cycle(IntEnum):
    FETCH = 0
    READ = 1
    WRITE = 2
    IDLE = 3
    PORT_IN = 4
    PORT_OUT = 5
    ACKNOWLEDGE = 6


class BusCycle(Record):
    kind: int
    address: int
    location: int  # of the address, in the machine's whole memory
    value: int
    start_tstate: int  # since power-on
    tstates: int  # with contention
    delay_tstates: int  # the part of that which was contention


class Pace(Record):
    """While a recording plays, it and not the clock says when INT comes."""

    is_counted: int
    fetches_left: int  # until then
    is_int_due: int
    awaits_frame_end: int  # if the fetches run out early
    # How much longer than usual the last frame was, and the one before it.
    last_overrun_tstates: int
    earlier_overrun_tstates: int


class Cpu(Record):
    """The time since power-on is `epoch + t`. A Spectrum moves `epoch` to each frame's start."""

    t: int
    limit: Derived[int]  # the inner loop runs while t < limit; what needs attention lowers it
    pc: int
    a: int
    f: int
    q: int  # F if the last instruction computed flags, else 0
    refresh: int  # counts M1 cycles; its low seven bits are those of R
    wz: int  # the internal address latch, also called MEMPTR
    bc: int
    de: int
    hl: int
    sp: int
    ix: int
    iy: int
    pairs: Derived[Array] = overlay("bc", 6)
    af_: int
    bc_: int
    de_: int
    hl_: int
    i: int
    r7: int  # bit 7 of R, which only LD R,A changes
    iff1: int
    iff2: int
    im: int
    halted: int
    nmi_pending: int

    epoch: int
    # Instruction boundaries, as T-states since power-on, where interrupts behave differently.
    int_refused_at: int
    nmi_refused_at: int
    iff2_copied_at: int

    unfetched_refreshes: Derived[int]  # what LD R,A and acknowledges have added to `refresh`
    pace: Derived[Pace]

    translated_end: Derived[int]  # a jump below this address leaves the interpreter
    known_code: Derived[int]  # in translated code: the instruction's bytes that are still to come

    deadline: Derived[int]  # T-states since power-on at which to return to Python
    stop: Derived[int]  # other reasons to return, as bits

    bus_cycle_count: Derived[int]  # watched builds only
    bus_cycles: Derived[list[BusCycle]] = records(BusCycle, BUS_LOG_CYCLES)

    def reset_cpu(self) -> None:
        """What the RESET pin does."""
        self.pc = self.i = self.refresh = self.r7 = self.wz = self.q = 0
        self.iff1 = self.iff2 = self.im = self.halted = self.nmi_pending = 0
        self.a = self.f = 0xFF
        self.sp = 0xFFFF
        self.int_refused_at = self.nmi_refused_at = self.iff2_copied_at = -1
