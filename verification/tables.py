"""Reads the plain CSV files of the cases, of Jiban's results and of the stored traces."""

import csv
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .series import Series


class Layer(NamedTuple):
    """A row of a layer table in SI units. The last row is the half-space."""

    name: str
    thickness: float
    vs: float
    vp: float
    density: float
    damping: float = 0


def read_rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(line for line in file.read_text().splitlines() if not line.startswith("#")))


def read_columns(file: Path) -> dict[str, Series]:
    """The numbers under each heading, without its unit."""
    rows = read_rows(file)
    return {heading.split(" (")[0]: np.array([float(row[heading]) for row in rows]) for heading in rows[0]}


def read_layers(file: Path) -> list[Layer]:
    """A layer without a thickness gets an infinite one."""
    return [Layer(row["name"], float(row.get("thickness") or math.inf), float(row["vs"]), float(row["vp"]),
                  float(row["density"]), float(row["damping"] or 0)) for row in read_rows(file)]
