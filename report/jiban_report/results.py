"""Reads a results folder. A run may have failed early, so every file but the summary may be missing."""

import csv
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

DAMAGE_STATES = ("none", "slight", "moderate", "extensive", "complete")
MOST_RECORDS = 40


def real(value: object) -> float:
    """A finite number, or NaN for anything else."""
    try:
        result = float(value) if isinstance(value, (int, float, str)) else math.nan
    except ValueError:
        return math.nan
    return result if math.isfinite(result) else math.nan


def known(value: object) -> bool:
    return not math.isnan(real(value))


def as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking a user's text for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def unit_of(entry: Entry) -> str:
    return str(entry.get("unit") or "").replace("m/s2", "m/s²")


@dataclass(frozen=True)
class Receiver:
    name: str
    values: Entry

    def file(self, kind: str) -> str:
        """Its table in one of the subfolders."""
        return f"{kind}/{Path(self.values.get('file') or 'none').name}"


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / "summary.json"
        try:
            self.summary: Entry = json.loads(path.read_text(encoding="utf-8", errors="replace"))
        except json.JSONDecodeError as error:
            raise ValueError(f"{path} is damaged: {error}") from error
        self.layers: list[Entry] = self.summary.get("layers") or []
        self.receivers = [Receiver(name, values) for name, values in self.group("receivers").items()]
        self.resolved_frequency = real(self.summary.get("resolved_frequency"))
        self.highest_frequency = real(self.summary.get("highest_frequency"))
        self.damping_band = [real(end) for end in self.group("damping").get("band") or (None, None)]
        projection = self.summary.get("projection")
        self.projection = None if projection == "none" else projection
        self.size = [real(extent) for extent in self.summary.get("size") or (0, 0)]
        # The unit vector of a record with one horizontal component.
        self.direction = [real(part) for part in self.group("input_motion").get("direction") or ()]
        # 0 for a column, 1 for a section, 2 for a volume.
        self.horizontal_axes = sum(extent > 0 for extent in self.size)

    def group(self, name: str) -> Entry:
        return self.summary.get(name) or {}

    @cached_property
    def records(self) -> list["Results"]:
        """The first finished ones of a suite."""
        folders = [self.folder / entry["folder"] for entry in self.group("suite").get("records") or []
                   if entry.get("failure") is None]
        return [Results(folder) for folder in folders[:MOST_RECORDS] if (folder / "summary.json").is_file()]

    def has(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8", errors="replace") if self.has(name) else ""

    def rows(self, name: str, *columns: str) -> Iterator[list[str]]:
        """These columns of a table. What is absent is empty."""
        if not self.has(name):
            return
        with (self.folder / name).open(encoding="utf-8", errors="replace", newline="") as stream:
            reader = csv.reader(stream)
            header: list[str] = next(reader, [])
            places = [header.index(column) if column in header else None for column in columns]
            for row in reader:
                # A full disk can leave half a row.
                if len(row) == len(header):
                    yield ["" if place is None else row[place] for place in places]

    def by_layer(self, name: str, *columns: str) -> dict[int, list[list[float]]]:
        """The rows of a table of numbers, grouped by the index of their layer."""
        groups: dict[int, list[list[float]]] = {}
        for layer, *values in self.rows(name, "layer", *columns):
            if 0 <= real(layer) < len(self.layers):
                groups.setdefault(int(real(layer)), []).append([real(value) for value in values])
        return groups
