"""SHA-256 of files and folders."""

import hashlib
from pathlib import Path


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def hash_path(path: Path) -> str:
    """A folder's hash is that of what `sha256sum *` prints in it, in the C locale."""
    if path.is_dir():
        entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
        return hash_text("".join(f"{hash_path(entry)}  {entry.name}\n" for entry in entries))
    return hashlib.sha256(path.read_bytes()).hexdigest()
