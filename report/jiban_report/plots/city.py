"""Figures of buildings."""

import bisect
import json
import math
from array import array
from typing import Any, Optional

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..markup import Html, join
from ..results import DAMAGE_STATES, Entry, Results, known, real
from .arrays import Array, peak
from .canvas import PAGE, finish, grid, key, label, logarithmic

# Darker with damage, so that the order survives printing in grey.
STATE_COLOURS = ("#b4c3cf", "#f2c744", "#ee8434", "#c9302c", "#4a1040")
STATE_KEYS = [key(state.capitalize(), colour, "area") for state, colour in zip(DAMAGE_STATES, STATE_COLOURS)]
DROPPED = "#56b4e9"
CHANCES = (0.05, 0.2, 0.5, 0.8)
CHANCE_NAMES = ("Under 5 %", "5 to 20 %", "20 to 50 %", "50 to 80 %", "80 % and more")
CHANCE_COLOURS = ("#d5dbe0", "#a9c6e8", "#7b8fd0", "#6a45a5", "#35104f")


class Outlines:
    """The rings of many footprints in flat arrays. A path for each would take ten times as long to draw."""

    def __init__(self) -> None:
        self.coordinates = array("d")
        self.starts = [0]

    def add(self, polygon: list[list[list[float]]]) -> None:
        for index, ring in enumerate(polygon):
            if len(ring) < 4:
                continue
            # A courtyard stays empty only if it is wound against its outline.
            if len(polygon) > 1:
                area = sum((a[0] - b[0]) * (a[1] + b[1]) for a, b in zip(ring, ring[1:]))
                ring = ring if (area > 0) == (index == 0) else ring[::-1]
            self.coordinates.extend([value for point in ring for value in point[:2]])
            self.starts.append(len(self.coordinates) // 2)

    def points(self) -> Array:
        return np.frombuffer(self.coordinates, dtype=np.float64).reshape(-1, 2)

    def path(self) -> Any:
        codes = np.full(self.starts[-1], Path.LINETO)
        codes[self.starts[:-1]] = Path.MOVETO
        return Path(self.points(), codes)


def read_footprints(results: Results) -> tuple[list[Outlines], list[Outlines]]:
    """By the chance of moderate damage, and by the median state. Both begin with those that have none."""
    by_chance = [Outlines() for _ in range(1 + len(CHANCE_NAMES))]
    by_state = {state: Outlines() for state in (None, *DAMAGE_STATES)}

    def take(entry: Entry) -> Optional[Entry]:
        """Lets go of each feature as soon as it is parsed, which saves most of the memory."""
        if entry.get("type") != "Feature" or "geometry" not in entry:
            return entry
        geometry, values = entry["geometry"] or {}, entry.get("properties") or {}
        chance = values.get("p_moderate")
        polygons = ([geometry["coordinates"]] if geometry.get("type") == "Polygon" else
                    geometry["coordinates"] if geometry.get("type") == "MultiPolygon" else [])
        for polygon in polygons:
            by_chance[1 + bisect.bisect(CHANCES, real(chance)) if known(chance) else 0].add(polygon)
            by_state.get(values.get("damage"), by_state[None]).add(polygon)
        return None

    json.loads(results.text("buildings.geojson") or "{}", object_hook=take)
    return by_chance, list(by_state.values())


def damage_map(results: Results) -> Html:
    by_chance, by_state = read_footprints(results)
    return join(
        footprint_map(results, by_chance, dict(zip(CHANCE_NAMES, CHANCE_COLOURS)),
                      "Probability of moderate damage or worse", "Map of the probability of damage"),
        footprint_map(results, by_state, dict(zip(map(str.capitalize, DAMAGE_STATES), STATE_COLOURS)),
                      "Median damage state", "Map of the buildings' damage states"))


def footprint_map(results: Results, groups: list[Outlines], colours: dict[str, str], title: str,
                  description: str) -> Html:
    """The first group holds the dropped footprints, and the others have the named colours."""
    # Dropped footprints may lie anywhere, so they do not set the view.
    points = np.concatenate([group.points() for group in groups[1:]])
    if len(points) == 0:
        return Html()
    degrees = bool(results.projection)
    if degrees and np.ptp(points[:, 0]) > 180:
        for values in (points, *(group.points() for group in groups)):
            values[:, 0] %= 360
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.02 * np.max(high - low)
    low, high = low - margin, high + margin
    aspect = 1 / math.cos(math.radians((low[1] + high[1]) / 2)) if degrees else 1
    shape = aspect * (high[1] - low[1]) / (high[0] - low[0])

    axes, = grid(PAGE, 0.68 + min(max(8.6 * shape, 1.5), 6.5), left=0.85)
    for group, colour in zip(groups, (DROPPED, *colours.values())):
        if group.coordinates:
            # A thin edge keeps footprints in view that are smaller than a pixel.
            axes.add_artist(PathPatch(group.path(), facecolor="none" if colour == DROPPED else colour,
                                      edgecolor=colour, linewidth=0.4 if colour == DROPPED else 0.1,
                                      rasterized=len(points) > 20000, snap=False))
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=aspect)
    axes.xaxis.get_major_locator().set_params(nbins=max(2, min(6, int(7 / shape))))
    label(axes, title, *(("Longitude, °", "Latitude, °") if degrees else ("East, m", "North, m")))
    keys = [key(name, colour, "area") for name, colour in colours.items()]
    if groups[0].coordinates:
        keys.append(key("Dropped", DROPPED))
    return finish(axes, description, keys, dpi=130 if len(points) > 2e5 else 200)


def drift(responses: list[tuple[float, float, int]]) -> Html:
    table = np.array(responses).reshape(-1, 3)
    period, ratio, state = table[(table[:, 0] > 0) & (table[:, 1] > 0)].T
    if len(period) == 0:
        return Html()
    axes, = grid(PAGE, 3.0)
    for index, colour in enumerate(STATE_COLOURS):
        axes.plot(period[state == index], 100 * ratio[state == index], "o", color=colour, markeredgewidth=0,
                  markersize=4 if len(period) < 1000 else 2.5 if len(period) < 20000 else 1.2,
                  rasterized=len(period) > 1000)
    logarithmic(axes, "x", period.min() / 1.15, 1.15 * period.max())
    logarithmic(axes, "y", max(80 * ratio.min(), 1e-3 * peak(ratio)), 125 * peak(ratio))
    label(axes, "Drift against period", "Fixed-base period, s", "Peak storey drift, %")
    return finish(axes, "Peak storey drift against period", STATE_KEYS)
