"""The footprints of a district, in the model's projection."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from ..results import Results
from .arrays import Array, columns


class Outlines:
    """The corners of all rings in flat arrays. A path for each would take ten times as long to draw."""

    def __init__(self, results: Results) -> None:
        row, ring, east, north = columns(results, "outlines.csv", "row", "ring", "east", "north")
        starts = np.flatnonzero((np.diff(row, prepend=-1) != 0) | (np.diff(ring, prepend=-1) != 0))
        # Each ring gets its first corner once more.
        order = np.insert(np.arange(len(row)), np.append(starts[1:], len(row))[:len(starts)], starts)
        self.rows: NDArray[np.intp] = row[order].astype(np.intp)
        self.points: Array = np.column_stack([east[order], north[order]])
        self.codes = np.full(len(order), Path.LINETO)
        self.codes[starts + np.arange(len(starts))] = Path.MOVETO

    def path(self, chosen: Any = slice(None)) -> Any:
        """Of the chosen corners, which must make whole rings."""
        return Path(self.points[chosen], self.codes[chosen])


@lru_cache(maxsize=1)
def outlines_of(results: Results) -> Outlines:
    return Outlines(results)
