"""lines.s, with each pixel of a line found by division."""

from collections.abc import Iterator

from .frame import Frame

HEIGHT = 128
SHAPES = 128
DASHES = 0b11100100

Point = tuple[int, int]


def line_points(start: Point, end: Point) -> Iterator[Point]:
    length = max(abs(end[0] - start[0]), abs(end[1] - start[1]))

    def along(axis: int, step: int) -> int:
        span = end[axis] - start[axis]
        moved = -((length // 2 - step * abs(span)) // length) if length else 0
        return start[axis] + (moved if span >= 0 else -moved)

    return ((along(0, step), along(1, step)) for step in range(length + 1))


def pick_rows(frame: Frame) -> range:
    top = frame.rand() // 8 * HEIGHT + (frame.rand() & 63)
    return range(top, top + (frame.rand() & 31) + 1)


def lines(frame: Frame) -> None:
    bitmap = bytearray(32 * HEIGHT)
    end = (0, 0)
    for _ in range(SHAPES):
        start, end = end, (frame.rand(), frame.rand() % HEIGHT)
        style = frame.rand()
        for step, (x, y) in enumerate(line_points(start, end)):
            if not style & 0x40 or DASHES << step % 8 & 0x80:
                at, mask = x // 8 * HEIGHT + y, 0x80 >> x % 8
                bitmap[at] = bitmap[at] ^ mask if style & 0x80 else bitmap[at] | mask
        for at in pick_rows(frame):
            bitmap[at] = style
        for at in pick_rows(frame)[:-1]:
            bitmap[at] ^= 0xFF
        for ramp, at in enumerate(reversed(pick_rows(frame)), 1):
            bitmap[at] = (bitmap[at] + (-ramp if style & 1 else ramp)) & 255
    frame.mix(bitmap)
