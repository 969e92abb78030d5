"""almanac.s, with Python's own calendar and integers."""

import math
from datetime import datetime, timedelta

from .bcd import packed
from .frame import Frame

APPOINTMENTS = 250


def almanac(frame: Frame) -> None:
    now = datetime(1996, 1, 1)
    for _ in range(APPOINTMENTS):
        minutes, hours = (int(f"{frame.rand() & mask:x}") for mask in (0x37, 0x17))
        now += timedelta(minutes=minutes, hours=hours, days=frame.rand() % 16 + 1)
        for field in (now.weekday(), *divmod(now.year, 100), now.month, now.day, now.hour, now.minute):
            frame.mix(packed(field, 1))
    digits = str(math.factorial(83 + frame.variant))
    frame.mix(("0" * (len(digits) % 2) + digits).encode())
