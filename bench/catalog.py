"""The list of workloads."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Workload:
    name: str
    group: str
    file: str
    # As floooh/chips counts them, from the first instruction through the final JMP.
    cycles: int
    what: str


def load_workloads() -> list[Workload]:
    listing = Path(__file__).parent / "workloads" / "workloads.json"
    return [Workload(**entry) for entry in json.loads(listing.read_text())]
