"""blit.s, with a function for each mode."""

from collections.abc import Callable
from operator import and_, or_, xor

from .frame import Frame

PITCH = 32
LINES = 96
SHEET_PITCH = 16
BLITS = 160
MODES: list[Callable[[int, int], int]] = [lambda new, _: new, and_, and_, or_, or_, xor, xor, xor]


def blit(frame: Frame) -> None:
    bitmap = bytearray(PITCH * LINES)
    noise = frame.random_bytes(3 * 256)
    sheet = noise[0::3] + noise[1::3] + noise[2::3]
    for _ in range(BLITS):
        mode, right, bottom, column, line, source = (frame.rand() % limit for limit in (8, 16, 32, 16, 64, 256))
        for y in range(bottom + 1):
            for x in range(right + 1):
                at = (line + y) * PITCH + column + x
                bitmap[at] = MODES[mode](sheet[source + y * SHEET_PITCH + x], bitmap[at])
    frame.mix(bitmap)
