"""The random bytes and the checksum of frame.s."""

from collections.abc import Iterable


class Frame:
    def __init__(self, variant: int) -> None:
        self.variant = variant
        self.state = (0, variant, 0xA7, variant << 4)
        self.low = self.high = 0

    def rand(self) -> int:
        a, b, c, d = self.state
        a = (a + 1) & 255
        d = (d + (a == 0)) & 255
        b += a ^ c
        c += (b >> 1 ^ d) + (b & 1)
        self.state = (a, b & 255, c & 255, d)
        return c & 255

    def random_bytes(self, count: int) -> bytes:
        return bytes(self.rand() for _ in range(count))

    def random_number(self, size: int) -> int:
        return int.from_bytes(self.random_bytes(size), "little")

    def mix(self, data: Iterable[int]) -> None:
        for byte in data:
            total = self.low + byte
            self.low = total & 255
            self.high = (self.high + self.low + (total >> 8)) & 255
