"""bcd.s, in Python's own integers."""

from .frame import Frame

WIDTH = 8
ENTRIES = 24
LAPS = 32


def packed(value: int, size: int) -> bytes:
    return int(str(value), 16).to_bytes(size, "little")


def bcd(frame: Frame) -> None:
    balance, clock = 0, 60**3 - 1
    for _ in range(ENTRIES):
        amount = frame.random_number(2) * frame.random_number(3)
        balance = (balance + (-amount if frame.rand() & 0x80 else amount)) % 100**WIDTH
        share, rest = divmod(amount, frame.random_number(2) | 1)
        for _ in range(LAPS):
            clock -= sum(int(f"{frame.rand() & 0x37:x}") * 60**field for field in range(3))
        for field in (2, 1, 0):
            frame.mix(packed(clock // 60**field % 60, 1))
        for number in (share, rest, balance):
            frame.mix(packed(number, WIDTH))
