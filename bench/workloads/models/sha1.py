"""sha1.s, by hashlib."""

import hashlib

from .frame import Frame


def sha1(frame: Frame) -> None:
    frame.mix(hashlib.sha1(frame.random_bytes(200 + 3 * frame.variant)).digest())
