"""Figures of buildings."""

import bisect

import numpy as np
from matplotlib.patches import PathPatch

from ..markup import Html, join
from ..results import DAMAGE_STATES, Results, known, real
from .arrays import peak
from .canvas import PAGE, finish, grid, key, label, logarithmic
from .outlines import outlines_of

# Darker with damage, so that the order survives printing in grey.
STATE_COLOURS = ("#b4c3cf", "#f2c744", "#ee8434", "#c9302c", "#4a1040")
STATE_KEYS = [key(state.capitalize(), colour, "area") for state, colour in zip(DAMAGE_STATES, STATE_COLOURS)]
DROPPED = "#56b4e9"
CHANCES = (0.05, 0.2, 0.5, 0.8)
CHANCE_NAMES = ("Under 5 %", "5 to 20 %", "20 to 50 %", "50 to 80 %", "80 % and more")
CHANCE_COLOURS = ("#d5dbe0", "#a9c6e8", "#7b8fd0", "#6a45a5", "#35104f")


def damage_map(results: Results) -> Html:
    rows = list(results.rows("buildings.csv", "p_moderate", "damage"))
    by_chance = [1 + bisect.bisect(CHANCES, real(chance)) if known(chance) else 0 for chance, _ in rows]
    by_state = [1 + DAMAGE_STATES.index(state) if state in DAMAGE_STATES else 0 for _, state in rows]
    return join(
        footprint_map(results, by_chance, dict(zip(CHANCE_NAMES, CHANCE_COLOURS)),
                      "Probability of moderate damage or worse", "Map of the probability of damage"),
        footprint_map(results, by_state, dict(zip(map(str.capitalize, DAMAGE_STATES), STATE_COLOURS)),
                      "Median damage state", "Map of the buildings' damage states"))


def footprint_map(results: Results, classes: list[int], colours: dict[str, str], title: str,
                  description: str) -> Html:
    """Class 0 is that of the dropped footprints, and the others have the named colours."""
    outlines = outlines_of(results)
    of_corners = np.array(classes, dtype=np.intp)[outlines.rows]
    # Dropped footprints may lie anywhere, so they do not set the view.
    points = outlines.points[of_corners > 0]
    if len(points) == 0:
        return Html()
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.02 * np.max(high - low)
    low, high = low - margin, high + margin
    shape = (high[1] - low[1]) / (high[0] - low[0])

    axes, = grid(PAGE, 0.68 + min(max(8.6 * shape, 1.5), 6.5), left=0.85)
    for index, colour in enumerate((DROPPED, *colours.values())):
        if index in of_corners:
            # A thin edge keeps footprints in view that are smaller than a pixel.
            axes.add_artist(PathPatch(outlines.path(of_corners == index), edgecolor=colour, snap=False,
                                      facecolor=colour if index else "none", linewidth=0.1 if index else 0.4,
                                      rasterized=len(points) > 20000))
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
    axes.xaxis.get_major_locator().set_params(nbins=max(2, min(6, int(7 / shape))))
    label(axes, title, "East, m", "North, m")
    keys = [key(name, colour, "area") for name, colour in colours.items()]
    if 0 in of_corners:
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
    label(axes, "Drift against period", "Fixed-base period, s", "Peak interstorey drift, %")
    return finish(axes, "Peak storey drift against period", STATE_KEYS)
