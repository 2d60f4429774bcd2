"""Maps of the ground surface."""

from pathlib import Path
from typing import Optional

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.ticker import MaxNLocator
from PIL import Image

from ..markup import Html
from ..results import Entry, Results, real, unit_of
from .arrays import Array, peak
from .canvas import COLOURS, HALF, INK, Axes, finish, grid, label, literal
from .outlines import outlines_of

MOST_NAMES, MOST_MARKS, MOST_CORNERS = 6, 500, 300_000
TALLEST = 2.6


def mark(axes: Axes, results: Results, x: Array, y: Array) -> None:
    axes.plot(x, y, "^", color="white", markeredgecolor=INK, markeredgewidth=0.7,
              markersize=5.5 if len(x) < 30 else 3, clip_on=False, zorder=4)
    # Receivers above one another, as in a borehole, share the first one's label.
    labels: dict[tuple[float, float], str] = {}
    for receiver, place in zip(results.receivers[:MOST_NAMES], zip(x, y)):
        labels.setdefault(place, receiver.name)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    raised: list[tuple[float, float]] = []
    for place, name in labels.items():
        across, up = (place[0] - left) / (right - left), (place[1] - bottom) / (top - bottom)
        below = up > 0.9 or up > 0.1 and any(abs(across - a) < 0.25 and abs(up - b) < 0.08 for a, b in raised)
        raised += [] if below else [(across, up)]
        axes.annotate(literal(name, 14), place, (0, -12 if below else 7), textcoords="offset points",
                      fontsize=7, ha="left" if across < 0.12 else "right" if across > 0.88 else "center",
                      bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.8})


def along_section(results: Results, title: str, values: Array, extent: list[float], places: Array) -> Axes:
    axis = 0 if results.size[0] > 0 else 1
    line = np.nanmean(values, axis=axis)[::-1 if axis else 1]
    start, end = extent[2 * axis:2 * axis + 2]
    position = start + (end - start) * (np.arange(len(line)) + 0.5) / len(line)
    axes, = grid(HALF, 2.35, right=0.3)
    label(axes, title, ("East, m", "North, m")[axis], "")
    axes.plot(position, line, color=COLOURS[0])
    axes.set(xlim=(start, end), ylim=(min(0, 1.1 * np.nanmin(line)), max(0, 1.2 * np.nanmax(line)) or 1))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    mark(axes, results, places[axis], np.interp(places[axis], position, line))
    return axes


def in_plan(results: Results, title: str, values: Array, extent: list[float], places: Array) -> Axes:
    digits = max(len(f"{end:.0f}") for end in extent[2:])
    left, right = max(0.62, 0.32 + 0.07 * digits), 0.7
    shape = (extent[3] - extent[2]) / (extent[1] - extent[0])
    height = min(max((HALF - left - right) * shape, 1), TALLEST)
    axes, = grid(HALF, 0.68 + height, left=left, right=right)
    # Rounding errors in a uniform field must not look like a pattern.
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    pad = max(0.0, 0.05 * (peak(values) or 1) - (high - low) / 2)
    image = axes.imshow(values, extent=extent, vmin=max(low - pad, min(low, 0)), vmax=high + pad,
                        interpolation="nearest", aspect="equal" if 0.1 < shape < 10 else "auto")
    # Beyond that, a footprint would be smaller than a pixel.
    if 0 < (corners := len(outlines_of(results).points)) < MOST_CORNERS:
        axes.add_artist(PathPatch(outlines_of(results).path(), facecolor="none", edgecolor="white",
                                  linewidth=0.3 if corners < 5000 else 0.1, rasterized=corners > 5000,
                                  snap=False))
    axes.set(xlim=extent[:2], ylim=extent[2:])
    axes.grid(False)
    axes.apply_aspect()
    box = axes.get_position()
    room = box.width * HALF / (0.35 + 0.07 * len(f"{extent[1]:.0f}"))
    axes.xaxis.get_major_locator().set_params(nbins=max(1, int(room)), min_n_ticks=1)
    label(axes, title, "East, m", "North, m")
    whole = axes.get_position(original=True)
    bar = axes.figure.add_axes([box.x1 + 0.025, whole.y0, 0.025, whole.height])
    axes.figure.colorbar(image, cax=bar, ticks=MaxNLocator(6, steps=[1, 2, 5, 10]), format="%g")
    mark(axes, results, places[0], places[1])
    return axes


def surface_map(results: Results, entry: Entry, folder: Optional[Path] = None) -> Html:
    """The map may lie in another folder than that of the run whose model it shows."""
    path = (folder or results.folder) / (entry.get("file") or "")
    if not path.is_file():
        return Html()
    with Image.open(path) as image:
        values = np.array(image, dtype=np.float64)
    values[~np.isfinite(values)] = np.nan
    if np.isnan(values).all():
        return Html()
    extent = [real(end) for end in results.summary["map_extent"]]
    places = np.array([[real(receiver.values.get(axis)) for receiver in results.receivers[:MOST_MARKS]]
                       for axis in ("east", "north")])
    title = literal(", ".join(filter(None, (entry.get("description") or entry.get("name"), unit_of(entry)))),
                    56)
    draw = along_section if results.horizontal_axes == 1 else in_plan
    axes = draw(results, title, values, extent, places)
    if draw is along_section and entry.get("name") == "settlement":
        axes.invert_yaxis()
    return finish(axes, f"Map of {entry.get('name')}")
