"""Figures of the layers' properties."""

import math

import numpy as np

from ..markup import Html
from ..results import Entry, Results, real
from .arrays import Array, columns, peak
from .canvas import (ALERT, COLOURS, GREY, PAGE, SHADE, Axes, finish, grid, key, label, literal, logarithmic,
                     shade)

MOST_NAMES = 24

# From the top: the depth of each layer's underside, and the layer's index.
Stack = tuple[tuple[float, int], ...]


def property_of(layers: list[Entry], name: str) -> Array:
    return np.array([real(layer.get(name)) for layer in layers], dtype=np.float64)


def stacks(results: Results) -> dict[Stack, str]:
    """The different stacks under the first receivers, with their names. Else that of the mean thicknesses."""
    found: dict[Stack, str] = {}
    for receiver in results.receivers[:len(COLOURS)]:
        bottom, layer = columns(results, receiver.file("peak_strain"), "bottom", "layer")
        rows = sorted((float(depth), int(index)) for depth, index in zip(bottom, layer)
                      if depth > 0 and 0 <= index < len(results.layers))
        if rows:
            ends = [row for row, below in zip(rows, rows[1:]) if row[1] != below[1]]
            found.setdefault((*ends, rows[-1]), f"Under {receiver.name}")
    thickness = np.nan_to_num(property_of(results.layers, "mean_thickness"))
    mean = tuple((depth, index) for index, depth in enumerate(np.cumsum(thickness)) if thickness[index] > 0)
    return found or ({mean: "By mean thickness"} if mean else {})


def profile(results: Results) -> Html:
    named = stacks(results)
    if not named:
        return Html()
    floor = 1.12 * max(stack[-1][0] for stack in named)
    row = grid(PAGE, 2.7, columns=3)
    for order, (stack, colour) in enumerate(zip(named, COLOURS)):
        layers = [*(results.layers[index] for _, index in stack), results.group("half_space")]
        depths = [0, *(depth for depth, _ in stack), floor]
        for axes, name in zip(row, ("vs", "vp", "density")):
            # The first is widest, so that it shows behind the others.
            axes.plot(np.repeat(property_of(layers, name), 2), np.repeat(depths, 2)[1:-1], color=colour,
                      linewidth=2.2 if order == 0 else 1)
        for layer, top, bottom in zip(layers, depths, depths[1:]):
            if order == 0 and bottom - top > 0.06 * floor:
                row[2].text(0.02, (top + bottom) / 2, literal(layer.get("name", "")), va="center",
                            fontsize=7.5, color=colour, transform=row[2].get_yaxis_transform())
    for receiver in results.receivers[:1]:
        row[0].plot(*columns(results, receiver.file("peak_strain"), "vs", "depth"), ".", color=GREY,
                    markersize=2)
    for axes, title, unit in zip(row, ("Vs", "Vp", "Density"), ("m/s", "m/s", "kg/m³")):
        axes.set(xlim=(0, 1.1 * axes.get_xlim()[1]), ylim=(floor, 0))
        label(axes, title, unit, "Depth, m")
    keys = [key(name, colour) for name, colour in zip(named.values(), COLOURS)]
    return finish(row[0], "Wave speeds and density with depth", keys if results.horizontal_axes else [],
                  "Lines show the mid-layer values, down into the half-space. Dots show the Vs of each row "
                  "of cells.")


def draw_curves(modulus: Axes, damping: Axes, table: Array, colour: str, reached: float,
                small: float) -> None:
    strain = 100 * table[0]
    every = 1 + len(strain) // 20
    for axes, target, achieved in ((modulus, table[1], table[2]),
                                   (damping, 100 * (table[3] + small), 100 * (table[4] + small))):
        axes.plot(strain, target, color=colour, linewidth=1)
        axes.plot(strain[::every], achieved[::every], "o", color=colour, markersize=3, fillstyle="none",
                  markeredgewidth=0.7)
        if reached > 0:
            axes.axvline(100 * reached, color=colour, linewidth=0.8, linestyle="--")


def draw_damping(results: Results, axes: Axes, tables: dict[int, Array], colours: dict[int, str]) -> None:
    low, high = results.damping_band
    targets = {index: 100 * real(results.layers[index].get("damping")) for index in tables}
    for index, (frequency, damping) in tables.items():
        axes.plot([low, high], [targets[index]] * 2, color=colours[index], linewidth=1)
        every = 1 + len(frequency) // 30
        axes.plot(frequency[::every], 100 * damping[::every], "o", color=colours[index], markersize=3,
                  fillstyle="none", markeredgewidth=0.7)
    frequencies = np.concatenate([table[0] for table in tables.values()])
    logarithmic(axes, "x", float(np.min(frequencies[frequencies > 0])), peak(frequencies))
    shade(axes, 0, low)
    shade(axes, high, math.inf)
    axes.set_ylim(0, 1.6 * max(targets.values()))
    label(axes, "Small-strain damping", "Frequency, Hz", "Damping, %")


def soil_curves(results: Results) -> Html:
    curves = results.by_layer("soil_curves.csv", "strain", "target_modulus_ratio", "modulus_ratio",
                              "target_damping", "damping")
    spectra = {index: rows for index, rows in results.by_layer("damping_curves.csv", "frequency",
                                                               "damping").items()
               if real(results.layers[index].get("damping")) > 0}
    reached = np.nan_to_num(property_of(results.layers, "peak_strain"))
    ranked = sorted({*curves, *spectra}, key=lambda index: (index not in curves, -reached[index], index))
    colours = dict(zip(sorted(ranked[:len(COLOURS)]), COLOURS))
    yielding = {index: np.array(curves[index]).T for index in colours if index in curves}
    damped = {index: np.array(spectra[index]).T for index in colours if index in spectra}
    if not colours:
        return Html()

    row = grid(PAGE, 2.6, columns=2 * bool(yielding) + bool(damped))
    keys = [key(results.layers[index].get("name"), colour) for index, colour in colours.items()]
    remarks = ["Lines are the targets, and circles what the model achieves."]
    if yielding:
        for index, table in yielding.items():
            draw_curves(row[0], row[1], table, colours[index], reached[index],
                        real(results.layers[index].get("damping")))
        strains = 100 * np.concatenate([table[0] for table in yielding.values()])
        for axes in row[:2]:
            logarithmic(axes, "x", float(np.min(strains[strains > 0])), peak(strains))
            axes.set_ylim(bottom=0)
        label(row[0], "Modulus reduction", "Shear strain, %", "G/G₀")
        label(row[1], "Damping", "Shear strain, %", "Damping, %")
        remarks.append("Dashed lines mark each layer's peak strain. Damping is that of the loops plus that "
                       "at small strain. Its target is the layer's own curve or, where that has no damping, "
                       "Masing's rule.")
    if damped:
        draw_damping(results, row[-1], damped, colours)
        keys.append(key("Outside the damping band", SHADE, "area"))
    if len(ranked) > len(colours):
        remarks.append(f"Shown are the {len(colours)} most strained of {len(ranked):,} layers.")
    return finish(row[0], "Achieved and target soil curves and damping", keys, " ".join(remarks))


def strength(results: Results) -> Html:
    """Under the first receiver."""
    names = ("top", "bottom", "implied_strength", "strength", "stress", "effective_stress")
    table = columns(results, results.receivers[0].file("peak_strain") if results.receivers else "", *names)
    if peak(table[2]) == 0:
        return Html()
    # Elastic layers under the soil have no strength, and their stresses must not set the scale.
    table = table[:, table[1] <= table[1, table[2] > 0].max()]
    edges = table[:2].T.ravel()
    stresses, angles = grid(PAGE, 3.0, columns=2)
    lines = (("Implied by the backbone", COLOURS[0], "solid"), ("Given", ALERT, "dashed"),
             ("Peak stress", GREY, "solid"))
    keys = []
    for values, (name, colour, style) in zip(table[2:5], lines):
        if peak(values) > 0:
            stresses.plot(np.repeat(values / 1e3, 2), edges, color=colour, linestyle=style)
            keys.append(key(name, colour, style))
    angles.plot(np.degrees(np.arctan2(table[2], table[5])), (table[0] + table[1]) / 2, color=COLOURS[0])
    stresses.set(xlim=(0, 1.05e-3 * peak(table[2:5])), ylim=(peak(edges), 0))
    angles.set(xlim=(0, 90), ylim=(peak(edges), 0))
    label(stresses, "Shear strength", "kPa", "Depth, m")
    label(angles, "Implied friction angle", "Degrees", "Depth, m")
    return finish(stresses, "Implied strength with depth", keys,
                  "The implied strength is the stress on the backbone curve at 10 % strain, and the angle is "
                  "atan(strength / vertical effective stress). If either is unrealistic for the soil and the "
                  "peak strain exceeds 0.1 %, give the layer a strength.")


def resolution(results: Results) -> Html:
    layers = [layer for layer in results.layers if real(layer.get("resolved_frequency")) > 0]
    if not layers:
        return Html()
    before, after = property_of(layers, "resolved_frequency"), property_of(layers, "softened_frequency")
    wanted = results.highest_frequency
    places = 1 + np.arange(len(layers))
    named = len(layers) <= MOST_NAMES
    axes, = grid(PAGE, 0.8 + 0.26 * len(layers) if named else 3, left=1.7 if named else 0.62)
    for values, colour, height in ((before, "#a9cce3", 0.7), (after, COLOURS[0], 0.36)):
        if named:
            axes.barh(places, values, height, color=colour)
        else:
            axes.plot(values, places, color=colour, drawstyle="steps-mid")
    axes.axvline(wanted, color=ALERT, linestyle="--", linewidth=1)
    # One stiff layer may resolve far more than matters.
    right = peak(before, np.array([wanted]))
    axes.set(xlim=(0, 1.05 * min(right, 5 * max(wanted, float(before.min())))), ylim=(len(layers) + 0.6, 0.4))
    if named:
        axes.set_yticks(places)
        axes.set_yticklabels([literal(layer.get("name")) for layer in layers])
        axes.yaxis.grid(False)
    label(axes, "Highest frequency that the cells resolve", "Frequency, Hz", "" if named else "Layer")
    return finish(axes, "Resolved frequency by layer",
                  [key("At small strain", "#a9cce3", "area"), key("After softening", COLOURS[0], "area"),
                   key("Requested", ALERT, "dashed")])
