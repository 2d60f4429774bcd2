"""Figures of a suite: the mean and the scatter over its records and profiles."""

import numpy as np

from ..markup import Html
from ..results import Receiver, Results, real
from .arrays import Array, columns, peak
from .canvas import ALERT, COLOURS, GREY, HALF, INK, PAGE, Axes, finish, grid, key, label, literal, panel
from .receiver import period_axis

BAND, THIN = "#c6dcec", "#aab2bb"
SCATTER_KEYS = [key("Geometric mean", COLOURS[0]), key("±1 sigma", BAND, "area")]
# The other folders of statistics, with their names, colours and styles.
BESIDE = (("equivalent_linear", "Equivalent linear, base-case profile", COLOURS[1], "dashed"),
          ("listed_profile", "Base-case profile", INK, "dotted"))


def scatter(axes: Axes, along: Array, mean: Array, sigma: Array, upright: bool = False) -> None:
    fill = axes.fill_betweenx if upright else axes.fill_between
    fill(along, mean * np.exp(-sigma), mean * np.exp(sigma), color=BAND, linewidth=0, zorder=1)
    axes.plot(*((mean, along) if upright else (along, mean)), color=COLOURS[0], linewidth=1.8, zorder=4)


def beside(results: Results, axes: Axes, file: str, names: tuple[str, str], factor: float = 1) -> list[Html]:
    """Draws one column against another from each of the other folders, and returns their legend."""
    keys = []
    for folder, title, colour, style in BESIDE:
        x, y = columns(results, f"statistics/{folder}/{file}", *names)
        if len(x) > 0:
            axes.plot(factor * x, y, color=colour, linestyle=style, zorder=5)
            keys.append(key(title, colour, style))
    return keys


def over_periods(results: Results, title: str, table: Array, each: str = "") -> tuple[Axes, list[Html]]:
    """The table has period, mean and sigma. `each` is the file of a record's own spectrum."""
    axes = panel(title, "Period, s", "PSA at 5 % damping, m/s²" if each else "PSA / input PSA", HALF, 2.8)
    for record in results.records if each else []:
        axes.plot(*columns(record, each, "period", "horizontal"), color=THIN, linewidth=0.5, zorder=2)
    scatter(axes, *table)
    coarsest = min(results.records, key=lambda record: record.resolved_frequency)
    return axes, [*SCATTER_KEYS, *([key("Records", THIN)] if each else []),
                  *period_axis(coarsest, axes, table[0])]


def input_spectra(results: Results) -> Html:
    table = columns(results, "statistics/input_spectrum.csv", "period", "geometric_mean", "sigma_ln",
                    "target")
    if peak(table[1]) == 0:
        return Html()
    axes, keys = over_periods(results, "Input spectra", table[:3], "input_spectrum.csv")
    if peak(table[3]) > 0:
        axes.plot(table[0], table[3], color=ALERT, zorder=5)
        for end in results.group("suite").get("target_periods") or ():
            axes.axvline(real(end), color=ALERT, linewidth=0.7, linestyle=":")
        keys += [key("Target", ALERT), key("Fitted range", ALERT, "dotted")]
    axes.set_ylim(bottom=0)
    return finish(axes, "Spectra of the input motions", keys)


def suite_spectra(results: Results, receiver: Receiver) -> Html:
    file = receiver.file("spectra")
    table = columns(results, f"statistics/{file}", "period", "geometric_mean", "sigma_ln")
    if peak(table[1]) == 0:
        return Html()
    axes, keys = over_periods(results, f"Response spectra at {literal(receiver.name)}", table, file)
    keys += beside(results, axes, file, ("period", "geometric_mean"))
    axes.set_ylim(bottom=0)
    return finish(axes, "Mean and scatter of the spectra", keys)


def amplification(results: Results, receiver: Receiver) -> Html:
    file = receiver.file("spectra")
    table = columns(results, f"statistics/{file}", "period", "amplification", "amplification_sigma_ln")
    if peak(table[1]) == 0:
        return Html()
    axes, keys = over_periods(results, "Spectral amplification", table)
    axes.axhline(1, color=GREY, linewidth=0.8)
    keys += beside(results, axes, file, ("period", "amplification"))
    axes.set_ylim(bottom=0)
    return finish(axes, "Mean and scatter of the amplification", keys)


def suite_profiles(results: Results, receiver: Receiver) -> Html:
    file = receiver.file("profiles")
    quantities = [("strain", "Peak shear strain", "%", 100), ("stress", "Peak shear stress", "kPa", 1e-3),
                  ("csr", "Cyclic stress ratio", "", 1), ("acceleration", "Peak acceleration", "m/s²", 1)]
    quantities += [("vs", "Vs", "m/s", 1)] if results.group("suite").get("profiles") else []
    row, keys = grid(PAGE, 3.2, columns=len(quantities), left=0.5), []
    for axes, (name, title, unit, factor) in zip(row, quantities):
        depth, mean, sigma = columns(results, f"statistics/{file}", "depth", name, f"{name}_sigma_ln")
        if len(depth) == 0:
            return Html()
        scatter(axes, depth, factor * mean, sigma, upright=True)
        keys = beside(results, axes, file, (name, "depth"), factor)
        axes.set(xlim=(0, 1.05 * axes.get_xlim()[1]), ylim=(depth[0] + depth[-1], 0))
        label(axes, title, unit, "Depth, m" if axes is row[0] else "")
    return finish(row[0], "Mean and scatter of the peaks with depth", SCATTER_KEYS + keys)
