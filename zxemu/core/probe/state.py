"""The probe's record. It is not part of a machine's state, and never changes that."""

from enum import IntEnum

import numpy as np

from zxemu.core.records import Array, Record, array, records

LINE_NUMBERS = 0x4000
TRACE_STEPS = 0x1000
TRAIL_STEPS = 16
NO_STACK = -1
TREE_NODES = 0x40000
TREE_DEPTH = 0x80

# A window is an 8K page of the whole memory, as seen in one slot of the CPU's addresses.
WINDOW_BYTES = 0x2000
SLOTS = 8
COUNTED_PAGES = 224  # all RAM lies in these
WINDOWS = 512  # they are given out as code runs in them; code in any more is given no bank


class Mark(IntEnum):
    """The bits of `Probe.marks` and `Probe.port_marks`."""

    GOAL = 1  # stop on coming here
    EXECUTE = 2  # stop before running the instruction here, once each time that it runs
    READ = 4
    WRITE = 8


class Event(IntEnum):
    """The bits of `Probe.events`: why the probe stopped the machine."""

    EXECUTE = 1
    ACCESS = 2
    LINE = 4
    TRACE_FULL = 8
    DONE = 16  # the steps are used up, or the routine has returned


class Activity(IntEnum):
    INSTRUCTION = 0
    INTERRUPT = 1
    HALTED = 2  # from here on, the CPU waits, and a trace makes one step of the whole wait
    DMA = 3


class TracedStep(Record):
    """The registers are as the step left them."""

    activity: int
    start_tstate: int
    tstates: int
    delay_tstates: int
    address: int
    code: int  # the four bytes there, lowest first
    af: int
    bc: int
    de: int
    hl: int
    ix: int
    iy: int
    sp: int


class Call(Record):
    """A routine that Python has called. Heights are of SP above where it was before the call."""

    caller_sp: int
    greatest_height: int  # that pops have brought it to: from there up, the stack is the caller's
    is_on_another_stack: int
    has_strayed: int  # it has returned to a word that was the caller's
    step_count: int
    trail: Array = array(np.uint16, TRAIL_STEPS)  # the latest values of PC, as a ring


class Node(IntEnum):
    """What a node of the call tree stands for."""

    INSTRUCTION = 0  # its parent is the call or the interrupt within which it ran
    CALL = 1  # its parent is the instruction that called
    INTERRUPT = 2  # its parent is the call or the interrupt that it broke into


class Tree(Record):
    """The T-states of each instruction, for each chain of calls that led to it.

    Node 0 is the root, and a parent comes before its children.
    """

    profile_count: int  # it grows only while some profile is counting
    last_node: int
    overflow_tstates: int  # for which there was no node left, so that a caller was given them
    parents: Array = array(np.int32, TREE_NODES)
    kinds: Array = array(np.uint8, TREE_NODES)
    addresses: Array = array(np.uint16, TREE_NODES)
    locations: Array = array(np.int32, TREE_NODES)
    tstates: Array = array(np.int64, TREE_NODES)
    # A hash table of the nodes, in chains that end with 0.
    first_with_hash: Array = array(np.int32, TREE_NODES)
    next_with_hash: Array = array(np.int32, TREE_NODES)

    # The calls under way, outermost first, and where each one's return address lies.
    depth: int
    open_nodes: Array = array(np.int32, TREE_DEPTH)
    open_sps: Array = array(np.int32, TREE_DEPTH)


class Probe(Record):
    """What to look out for while running one instruction at a time."""

    marks: Array = array(np.uint8, 0x10000)
    is_debugging: int  # without this, only goals count
    events: int

    is_calling: int
    call: Call

    # The latest step
    activity: int
    address: int
    location: int  # of `address`, in the machine's whole memory
    first_bus_cycle: int

    served_at: int  # the time and the address of the EXECUTE event that was last dealt with
    served_address: int
    # By address: SP + 1 while an interrupt puts off an instruction whose event has been given.
    postponed: Array = array(np.int32, 0x10000)
    port_marks: Array = array(np.uint8, 0x10000)

    step_count: int  # a HALT, its wait and the interrupt that ends it are one step
    step_limit: int
    return_sp: int  # stop after a return that leaves SP above this, unless it is NO_STACK
    follows_pops: int  # `return_sp` rises with SP

    visits: Array = array(np.int64, 0x10000)
    tstates: Array = array(np.int64, 0x10000)
    window_count: int
    window_numbers: Array = array(np.int16, COUNTED_PAGES * SLOTS)  # from 1, by page and slot
    window_visits: Array = array(np.int64, WINDOWS * WINDOW_BYTES)
    window_tstates: Array = array(np.int64, WINDOWS * WINDOW_BYTES)
    tree: Tree

    line_variable: int  # the address of PPC
    has_statements: int  # a line can be entered in its middle
    line: int  # 0 while none is running
    line_marks: Array = array(np.uint8, LINE_NUMBERS)
    line_visits: Array = array(np.int64, LINE_NUMBERS)
    line_tstates: Array = array(np.int64, LINE_NUMBERS)

    is_tracing: int  # watched builds only
    trace_count: int
    trace: list[TracedStep] = records(TracedStep, TRACE_STEPS)
    trace_paging: Array = array(np.int32, TRACE_STEPS * SLOTS)  # each slot's location, by step
