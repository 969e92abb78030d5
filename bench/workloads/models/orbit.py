"""orbit.s, in host doubles cut to 24 bits."""

import math

from .frame import Frame

STEPS = 56
NEWTON_STEPS = 4
TICK = 1 / 16
START = bytes.fromhex("81000000 7D000000 7D800000 80600000")
START_NOISE = bytes.fromhex("001FFFFF 00FFFFFF 007FFFFF 001FFFFF")


def cut_like(value: float, larger: float) -> float:
    """Drops the bits of `value` that are below the last place of `larger`."""
    last_place = math.ldexp(1, math.frexp(larger)[1] - 24)
    return math.trunc(value / last_place) * last_place


def cut(value: float) -> float:
    return cut_like(value, value)


def plus(one: float, other: float) -> float:
    smaller, larger = sorted((one, other), key=abs)
    return cut(larger + cut_like(smaller, larger))


def square_root(square: float) -> float:
    mantissa, exponent = math.frexp(square)
    root = math.ldexp(mantissa, (exponent + 1) // 2)
    for _ in range(NEWTON_STEPS):
        root = plus(cut(square / root), root) / 2
    return root


def unpack(number: bytes) -> float:
    magnitude = math.ldexp(int.from_bytes(number[1:], "big") | 0x800000, number[0] - 128 - 24)
    return -magnitude if number[1] & 0x80 else magnitude


def pack(value: float) -> bytes:
    if value == 0:
        return bytes(4)
    mantissa, exponent = math.frexp(abs(value))
    return ((exponent + 128) << 24 | (value < 0) << 23 | int(mantissa * 2**24) & 0x7FFFFF).to_bytes(4, "big")


def orbit(frame: Frame) -> None:
    noise = reversed(frame.random_bytes(len(START)))
    moon = bytes(fixed | mask & byte for fixed, mask, byte in zip(START, START_NOISE, noise, strict=True))
    position = [unpack(moon[0:4]), unpack(moon[4:8])]
    velocity = [unpack(moon[8:12]), unpack(moon[12:16])]
    for _ in range(STEPS):
        square = plus(cut(position[0] * position[0]), cut(position[1] * position[1]))
        pull = cut(-TICK / cut(square_root(square) * square))
        for axis in range(2):
            velocity[axis] = plus(cut(position[axis] * pull), velocity[axis])
            position[axis] = plus(velocity[axis] * TICK, position[axis])
        for value in position + velocity:
            frame.mix(pack(value))
