"""A CPU with 64K of RAM and nothing else."""

import numpy as np

from zxemu.core.records import Array, array
from zxemu.core.wiring import WiredCpu


class BareCpu(WiredCpu):
    int_line: int
    int_vector: int  # the byte on the data bus during an interrupt acknowledge
    memory: Array = array(np.uint8, 0x10000)
    ports: Array = array(np.uint8, 0x10000)
