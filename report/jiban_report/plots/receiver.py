"""The small panels of one receiver."""

import math

import numpy as np

from ..markup import Html
from ..results import Receiver, Results, real
from .arrays import Array, columns, extremes, peak, thinned
from .canvas import COLOURS, COMPONENTS, GREY, HALF, INK, SHADE, Axes, finish, key, logarithmic, panel, shade
from .series import COMPANION

COMPONENT_KEYS = [key(name, colour) for _, name, colour in COMPONENTS]
UNRESOLVED = key("Unresolved", SHADE, "area")


def horizontal_spectrum(results: Results, receiver: Receiver) -> tuple[Array, Array, Array]:
    """Ascending periods, the spectrum, and that of the 1D column, which may be undefined.

    It is RotD50, unless the record has one horizontal component: RotD50 would be 0.71 of its spectrum.
    """
    period, east, north, median = columns(results, receiver.file("spectra"), "period", "psa_x", "psa_y",
                                          "rotd50")
    quotients = columns(results, receiver.file("ratios"), "ratio_x", "ratio_y", "rotd50_1d")
    if quotients.shape[1] != len(period):
        quotients = np.full((3, len(period)), np.nan)
    own, column = median, quotients[2]
    if results.direction:
        parts = [(abs(share) * values, quotient)
                 for share, values, quotient in zip(results.direction, (east, north), quotients)
                 if abs(share) > 0.01]
        own = np.sum([values for values, _ in parts], axis=0)
        column = np.sum([values / quotient for values, quotient in parts], axis=0)
    order = np.argsort(period)
    return period[order], own[order], column[order]


def horizontal_name(results: Results) -> str:
    return "Along the record" if results.direction else "RotD50"


def period_axis(results: Results, axes: Axes, period: Array) -> list[Html]:
    """Shades what is unresolved, and returns the legend of that."""
    logarithmic(axes, "x", float(np.min(period[period > 0])), peak(period))
    shaded = results.resolved_frequency > 0 and shade(axes, 0, 1 / results.resolved_frequency)
    return [UNRESOLVED] if shaded else []


def over_period(results: Results, axes: Axes, period: Array, curves: Array) -> list[Html]:
    """Draws three components and, where it means something, RotD50. Returns their legend."""
    order, keys = np.argsort(period), []
    curves = curves[:3] if results.direction else curves
    for values, name, colour in zip(curves, ("East", "North", "Up", "RotD50"), (*COLOURS[:3], INK)):
        # A component that is not excited holds only rounding errors.
        if peak(values) > 1e-5 * peak(curves):
            axes.plot(period[order], values[order], color=colour, linewidth=1.5 if colour == INK else 0.9,
                      marker="o" if len(period) < 12 else "", markersize=3)
            keys.append(key(name, colour))
    return keys + period_axis(results, axes, period)


def spectra(results: Results, receiver: Receiver) -> Html:
    table = columns(results, receiver.file("spectra"), "period", "psa_x", "psa_y", "psa_z", "rotd50")
    if peak(table[1:]) == 0:
        return Html()
    axes = panel("Response spectra, 5 % damping", "Period, s", "PSA, m/s²")
    keys = over_period(results, axes, table[0], table[1:])
    period, _, column = horizontal_spectrum(results, receiver)
    if results.horizontal_axes and peak(column) > 0:
        axes.plot(period, column, color=INK, linestyle="--", linewidth=0.9)
        keys.append(key(f"{horizontal_name(results)} in 1D", INK, "dashed"))
    axes.set_ylim(0, 1.06 * peak(table[1:], column))
    return finish(axes, "Response spectra", keys)


def compared_spectra(results: Results) -> Html:
    """The horizontal spectra of the first receivers in one figure."""
    subject = "along the record," if results.direction else "RotD50"
    axes = panel(f"Response spectra, {subject} at 5 % damping", "Period, s", "PSA, m/s²", HALF,
                 3.28 if results.horizontal_axes == 2 else 2.35)
    keys, periods, dashed = [], [], False
    for receiver, colour in zip(results.receivers, COLOURS):
        period, values, column = horizontal_spectrum(results, receiver)
        if peak(values) == 0:
            continue
        axes.plot(period, values, color=colour, marker="o" if len(period) < 12 else "", markersize=3)
        keys.append(key(receiver.name, colour))
        periods.append(period)
        if results.horizontal_axes and peak(column) > 0:
            axes.plot(period, column, color=colour, linestyle="--", linewidth=0.7)
            dashed = True
    if not keys:
        return Html()
    keys += [key("1D column", INK, "dashed")] if dashed else []
    for receiver, colour in zip(results.receivers, COLOURS):
        axes.plot(*columns(results, receiver.file("equivalent_linear/spectra"), "period", "horizontal"),
                  color=colour, linestyle=":", linewidth=0.9)
    if results.has(results.receivers[0].file("equivalent_linear/spectra")):
        keys.append(key("Equivalent linear", INK, "dotted"))
    keys += period_axis(results, axes, np.concatenate(periods))
    axes.set_ylim(bottom=0)
    return finish(axes, "Response spectra of the receivers", keys)


def ratios(results: Results, receiver: Receiver) -> Html:
    table = columns(results, receiver.file("ratios"), "period", "ratio_x", "ratio_y", "ratio_z",
                    "ratio_rotd50")
    if results.horizontal_axes == 0 or peak(table[1:]) == 0:
        return Html()
    axes = panel("3D/1D ratio of the spectra", "Period, s", "Ratio")
    axes.axhline(1, color=GREY, linewidth=0.8)
    keys = over_period(results, axes, table[0], table[1:])
    axes.set_ylim(0, max(2, 1.06 * peak(table[1:])))
    return finish(axes, "Ratio of 3D to 1D response spectra", keys)


def fourier(results: Results, receiver: Receiver) -> Html:
    kinds = ("amplitude", "amplification", "amplification_1d")
    names = [f"{kind}_{axis}" for kind in kinds for axis in "xyz"]
    table = columns(results, receiver.file("fourier"), "frequency", *names)
    table = table[:, table[0] > 0]
    frequency, amplitude, amplification, column = table[0], table[1:4], table[4:7], table[7:]
    caption = ""
    if peak(amplification) > 0:
        subject, unit, curves = "Fourier amplification", "Transfer function", amplification
        if any(np.isnan(values).any() and peak(values) > 0 for values in amplification):
            caption = "Left out where the input is below 1 % of its peak."
    elif peak(amplitude) > 0:
        subject, unit, curves = "Fourier amplitude", "Of acceleration, m/s", amplitude
    else:
        return Html()
    axes = panel(subject, "Frequency, Hz", unit)
    keys = [entry for entry, values in zip(COMPONENT_KEYS, curves) if peak(values) > 0]
    for values, (_, _, colour) in zip(curves, COMPONENTS):
        axes.plot(*thinned(frequency, values, 2000), color=colour, linewidth=1)
    if results.horizontal_axes and peak(column) > 0:
        for values, (_, _, colour) in zip(column, COMPONENTS):
            axes.plot(*thinned(frequency, values, 2000), color=colour, linewidth=0.7, linestyle="--")
        keys.append(key("1D", INK, "dashed"))
    defined = frequency[np.isfinite(curves).any(axis=0)]
    logarithmic(axes, "x", float(defined.min()), float(defined.max()))
    if shade(axes, results.resolved_frequency, math.inf):
        keys.append(UNRESOLVED)
    # What is unresolved must not set the scale.
    resolved = ~(frequency > results.resolved_frequency)
    trusted = peak(curves[:, resolved], column[:, resolved]) or math.inf
    axes.set_ylim(0, min(1.06 * peak(curves, column), 2.5 * trusted))
    return finish(axes, subject, keys, caption)


def strain_with_depth(results: Results, receiver: Receiver) -> Html:
    depth, top, bottom, layer, strain, column = columns(
        results, receiver.file("peak_strain"), "depth", "top", "bottom", "layer", "strain", "strain_1d")
    if peak(strain, column) == 0:
        return Html()
    order = np.argsort(depth)
    edges = np.column_stack([top[order], bottom[order]]).ravel()
    axes = panel("Peak shear strain with depth", "Strain, %", "Depth, m")
    keys = []
    if results.horizontal_axes and peak(column) > 0:
        axes.plot(np.repeat(100 * column[order], 2), edges, color=COMPANION)
        keys = [key("3D model", COLOURS[0]), key("1D column", COMPANION)]
    elif results.has(other := receiver.file("equivalent_linear/peak_strain")):
        column, middles = columns(results, other, "strain", "depth")
        axes.plot(100 * column, middles, color=COMPANION)
        keys = [key("Nonlinear", COLOURS[0]), key("Equivalent linear", COMPANION)]
    axes.plot(np.repeat(100 * strain[order], 2), edges, color=COLOURS[0])
    interfaces = top[order][1:][np.diff(layer[order]) != 0]
    right = 108 * peak(strain, column)
    if 0 < len(interfaces) <= 30 and np.isfinite(layer).all():
        axes.hlines(interfaces, 0, right, color=GREY, linewidth=0.8, linestyle=":")
        keys.append(key("Interface", GREY, "dotted"))
    axes.set(xlim=(0, right), ylim=(peak(edges), 0))
    return finish(axes, "Peak shear strain with depth", keys)


def loop(results: Results, receiver: Receiver) -> Html:
    # A free surface carries no shear, so its loop would be the discretisation's error.
    if not real(receiver.values.get("depth")) > 0:
        return Html()
    planes = ("xz", "yz", "xy")
    table = columns(results, receiver.file("stress_strain"),
                    *(f"{quantity}_{plane}" for quantity in ("strain", "stress") for plane in planes))
    chosen = max(range(3), key=lambda k: peak(table[k]))
    strain, stress = table[chosen], table[3 + chosen]
    if peak(strain) == 0:
        return Html()
    kept = np.union1d(extremes(strain, 3000), extremes(stress, 3000))
    axes = panel(f"Stress-strain loop, {planes[chosen]}", "Shear strain, %", "Shear stress, kPa")
    axes.plot(100 * strain[kept], stress[kept] / 1e3, color=COLOURS[0], linewidth=0.6)
    axes.margins(x=0.05)
    return finish(axes, "Stress-strain loop", caption="The shear component with the largest strain.")


RECEIVER_PANELS = (("the spectra", spectra), ("the 3D/1D ratio", ratios), ("the Fourier spectra", fourier),
                   ("the peak strain", strain_with_depth), ("the stress-strain loop", loop))
