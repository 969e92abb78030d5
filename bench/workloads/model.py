#!/usr/bin/env python3
"""Prints each assembly workload's 16 checksums, worked out without a 6502."""

from collections.abc import Callable

from models.almanac import almanac
from models.bcd import bcd
from models.blit import blit
from models.core import crc32, muldiv, sieve, unlz, vm
from models.frame import Frame
from models.game import game
from models.life import life
from models.lines import lines
from models.orbit import orbit
from models.sha1 import sha1
from models.sprawl import sprawl

VARIANTS = 16


def checksum(model: Callable[[Frame], None], variant: int) -> int:
    frame = Frame(variant)
    model(frame)
    return frame.high << 8 | frame.low


def main() -> None:
    for model in (sieve, crc32, muldiv, vm, unlz, bcd, lines, game, orbit, almanac, blit, sprawl, sha1, life):
        words = [f"${checksum(model, variant):04X}" for variant in range(VARIANTS)]
        print(model.__name__)
        for row in (words[:8], words[8:]):
            print("        .word", ", ".join(row))


if __name__ == "__main__":
    main()
