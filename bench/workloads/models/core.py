"""The core workloads that are written in assembly."""

import math
import zlib

from .frame import Frame


def sieve(frame: Frame) -> None:
    for n in range(5, 2 * 256 * (24 + frame.variant) + 3, 2):
        if all(n % d for d in range(3, math.isqrt(n) + 1, 2)):
            frame.mix(n.to_bytes(2, "little"))


def crc32(frame: Frame) -> None:
    data = frame.random_bytes(4096)
    frame.mix(zlib.crc32(data[:1024] + data + data).to_bytes(4, "big"))


def muldiv(frame: Frame) -> None:
    for _ in range(512):
        a, b = (frame.random_number(2) for _ in range(2))
        quotient, remainder = divmod(a * b, b | 0x11)
        frame.mix((a * b).to_bytes(4, "big"))
        frame.mix((remainder << 16 | quotient).to_bytes(4, "big"))


def vm(frame: Frame) -> None:
    total = 0
    for _ in range(16):
        n, steps = frame.rand() + 2, 0
        while n > 1:
            n, steps = 3 * n + 1 if n & 1 else n // 2, steps + 1
        frame.mix(steps.to_bytes(2, "little"))
        total += steps & 7
        frame.mix(math.gcd(frame.rand() + 1, frame.rand() + 1).to_bytes(2, "little"))
    frame.mix(int(str(total), 16).to_bytes(2, "little"))


def unlz(frame: Frame) -> None:
    stream = frame.random_bytes(2048)
    for _ in range(4):
        key, out, at = frame.rand(), bytearray(stream), 0
        while at < 0x700:
            token = stream[at] ^ key
            if token < 0x60:
                count = (token & 15) + 1
                out += stream[at + 1 : at + 1 + count]
                at += 1 + count
            else:
                back = 1 + stream[at + 1] + 256 * (token >> 5 & 3)
                for _ in range((token & 31) + 3):
                    out.append(out[-back])
                at += 2
        assert len(out) < 0x5800
        for page in range(8, len(out) // 256):
            total = 0
            for byte in out[page * 256 : page * 256 + 256]:
                total = (total & 255) + byte + (total >> 8)
            frame.mix([total & 255])
        frame.mix([len(out) & 255])
