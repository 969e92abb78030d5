"""Finds the files that the user supplies, and checks that they are the expected ones."""

from pathlib import Path

from gate import Broken, OutsideFile, Unavailable
from hashing import hash_path


def find_outside(file: OutsideFile, folder: Path | None) -> Path:
    if folder is None:
        raise Unavailable("no --outside folder was given")
    path = folder / file.name
    if not path.exists():
        raise Unavailable(f"{path} is missing; it is {file.origin}")
    if (found := hash_path(path)) != file.sha256:
        raise Broken(f"{path} has the SHA-256 {found}, not {file.sha256}; it should be {file.origin}")
    return path
