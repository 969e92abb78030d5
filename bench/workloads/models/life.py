"""life.s, on a set of living cells."""

from collections import Counter

from .frame import Frame

COLUMNS = 40
ROWS = 25
GENERATIONS = 12
# Inside the border, in the order that random cells are drawn.
INNER_COLUMNS = range(COLUMNS - 2, 0, -1)
INNER_ROWS = range(ROWS - 2, 0, -1)
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

Cells = set[tuple[int, int]]


def sow(frame: Frame, columns: range) -> Cells:
    return {(x, y) for y in INNER_ROWS for x in columns if frame.rand() < 96}


def breed(cells: Cells) -> Cells:
    counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
    alive = (cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells))
    return {(x, y) for x, y in alive if x in INNER_COLUMNS and y in INNER_ROWS}


def life(frame: Frame) -> None:
    cells = sow(frame, INNER_COLUMNS)
    for generation in range(GENERATIONS):
        if generation and generation % 4 == 0:
            cells = {(x - 1, y) for x, y in cells if x > 1} | sow(frame, INNER_COLUMNS[:1])
        cells = breed(cells)
        frame.mix(len(cells).to_bytes(2, "little"))
    frame.mix(ord("*" if (x, y) in cells else " ") for y in range(ROWS) for x in range(COLUMNS))
