"""VICE's checkpoints, which both of its protocols share."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from .c64 import BANKS, EXEC

COMPARISONS = {
    **{"==": operator.eq, "!=": operator.ne, "<=": operator.le},
    **{">=": operator.ge, "<": operator.lt, ">": operator.gt},
}
REGISTERS = {"a": "a", "x": "x", "y": "y", "pc": "pc", "sp": "sp", "fl": "p"}


@dataclass
class Checkpoint:
    number: int
    first: int
    last: int
    stops: bool
    enabled: bool
    operations: int
    temporary: bool
    hits: int = 0
    condition: Callable | None = None


class Checkpoints(dict):
    """By number."""

    def __init__(self, machine):
        super().__init__()
        self.machine, self.last_number = machine, 0
        self._index()

    def add(self, *fields):
        self.last_number += 1
        self[self.last_number] = Checkpoint(self.last_number, *fields)
        self._index()
        return self[self.last_number]

    def delete(self, number):
        del self[number]
        self.last_number = self.last_number if self else 0
        self._index()

    def hit(self, operation, address):
        """Counts the hit on each checkpoint that it concerns, and returns those."""
        found = [
            point
            for point in self.values()
            if point.first <= address <= point.last and point.operations & operation and point.enabled
            if not point.condition or point.condition(self.machine)
        ]
        for point in found:
            point.hits += 1
            if point.temporary:
                self.delete(point.number)
        return found

    def _index(self):
        self.exec_addresses = bytearray(0x10000)
        for point in self.values():
            if point.operations & EXEC:
                self.exec_addresses[point.first : point.last + 1] = b"\1" * (point.last + 1 - point.first)
        watches = any(point.operations & ~EXEC for point in self.values())
        self.machine.accesses = (self.machine.accesses or []) if watches else None


def parse_condition(text, indirect=True):
    """Returns a function of the machine, or raises ValueError. Parentheses only serve `@cpu:(pc)`."""
    text = text.strip().lower()
    for sign, combine in {"||": operator.or_, "&&": operator.and_, **COMPARISONS}.items():
        if sign in text:
            return _combined(combine, *(parse_condition(side, indirect) for side in text.split(sign, 1)))
    if text.lstrip(".") in REGISTERS:
        return operator.attrgetter(REGISTERS[text.lstrip(".")])
    if re.fullmatch(r"\$[0-9a-f]+", text):
        return lambda machine: int(text[1:], 16)
    memory = re.fullmatch(r"@(\w+):(?:(\$\w+)|\((.*)\))", text)
    if not memory or memory[1] not in BANKS or not (memory[2] or indirect):
        raise ValueError(text)
    address = parse_condition(memory[2] or memory[3], indirect)
    return lambda machine: machine.peek(address(machine) & 0xFFFF, BANKS[memory[1]])


def _combined(combine, left, right):
    return lambda machine: combine(left(machine), right(machine))
