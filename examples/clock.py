"""A made-up real-time clock, as a device on one port.

OUT 63,n chooses a register, and IN 63 reads it. Choosing register 0 also latches the time, so that
a program cannot get the hour from before midnight and the minute from after it.
"""

from datetime import datetime

PORT = 63  # odd, or the ULA would answer too; and with bit 5 set, or a Kempston joystick would


class Clock:
    def __init__(self, zx, now=datetime.now):
        self._now = now
        self._choose(PORT, 0)
        zx.on_port(PORT, 0xFF, read=self._read, write=self._choose)

    def _choose(self, port, register):
        self._register = register
        if register == 0:
            time = self._now()
            self._registers = {0: time.hour, 1: time.minute, 2: time.second}

    def _read(self, port):
        return self._registers.get(self._register)  # None leaves the bus alone
