"""Vertical sections through the soil of a model with gravity."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LogNorm, Normalize

from ..markup import Html
from ..results import Results
from .arrays import columns, peak
from .canvas import PAGE, SHADE, finish, grid, label

# The columns of section.csv, with their subjects.
SECTIONS = {"residual_strain": "residual strain", "peak_strain": "peak strain",
            "static_strength_used": "mobilised strength before shaking",
            "peak_strength_used": "peak mobilised strength"}


def section(results: Results, name: str) -> Html:
    cell, east, north, elevation, values = columns(results, "section.csv", "cell", "east", "north",
                                                   "elevation", name)
    if peak(values) == 0:
        return Html()
    runs_east = np.ptp(east) > np.ptp(north)
    along, soil = east if runs_east else north, elevation[np.isfinite(values)]
    starts = np.flatnonzero(np.diff(cell, prepend=-1))
    is_strain = "strain" in name
    values = 100 * values[starts]
    # Elastic ground far below the soil is left out.
    bottom = max(elevation.min(), soil.min() - 0.3 * np.ptp(soil))
    shape = (elevation.max() - bottom) / np.ptp(along)
    axes, = grid(PAGE, 0.7 + np.clip(8.1 * shape, 1, 4), right=0.9)
    cells = PolyCollection(np.split(np.column_stack([along, elevation]), starts[1:]), array=values,
                           cmap="magma_r", antialiased=False, rasterized=True,
                           norm=LogNorm(peak(values) / 300, peak(values), clip=True) if is_strain else
                           Normalize(0, 100))
    cells.set_cmap(cells.get_cmap().with_extremes(bad=SHADE))
    axes.add_collection(cells)
    axes.set(xlim=(along.min(), along.max()), ylim=(bottom, elevation.max()))
    axes.grid(False)
    label(axes, f"{SECTIONS[name].capitalize()}, %", "East, m" if runs_east else "North, m", "Elevation, m")
    box = axes.get_position()
    axes.figure.colorbar(cells, cax=axes.figure.add_axes([box.x1 + 0.012, box.y0, 0.012, box.height]),
                         format="%g")
    return finish(axes, f"Section of the {SECTIONS[name]}", dpi=200)
