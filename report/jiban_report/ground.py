"""The sections on the layers."""

import math
from collections.abc import Iterable
from functools import partial

from . import plots
from .markup import Html, count, facts, fixed, given, join, layer_table, note, number, percent, tag
from .results import Entry, Results, known, real

# Beyond this strain, the loops of soil that can slide turn into Masing's.
SLIDING_STRAIN = 0.01


def material(layer: Entry) -> list[str]:
    return [given(layer.get(key), digits=5) for key in ("vs", "vp", "density")]


def profile(results: Results) -> Html:
    rows: list[list[object]] = [
        [layer.get("name"), layer.get("soil"), layer.get("volumetric_strain"),
         number(layer.get("mean_thickness")), *material(layer),
         given(100 * real(layer.get("damping")), digits=3),
         percent(layer.get("peak_strain"))] for layer in results.layers if layer.get("cells") != 0]
    if rock := results.group("half_space"):
        rows.append([rock.get("name"), "half-space", None, None, *material(rock), None, None])
    return join(layer_table(["Layer", "Soil", "Volumetric strain", "Mean thickness|m", "Vs|m/s", "Vp|m/s",
                             "Density|kg/m³", "Damping|%", "Peak strain|%"], rows, words=3),
                plots.attempt("the profile", lambda: plots.profile(results)))


def worst(errors: Iterable[float]) -> float:
    return max((abs(error) for error in errors if not math.isnan(error)), default=math.nan)


def soil(results: Results) -> Html:
    curves = results.by_layer("soil_curves.csv", "target_modulus_ratio", "modulus_ratio", "target_damping",
                              "damping", "strain")
    spectra = results.by_layer("damping_curves.csv", "frequency", "damping")
    low, high = results.damping_band
    has_gravity = "gravity" in results.summary
    last_strain = 1.001 * SLIDING_STRAIN if has_gravity else math.inf
    rows = []
    for index, layer in enumerate(results.layers):
        curve, target = curves.get(index, []), real(layer.get("damping"))
        in_band = [value for frequency, value in spectra.get(index, [])
                   if 0.999 * low <= frequency <= 1.001 * high and known(value) and target > 0]
        if curve or in_band:
            rows.append([layer.get("name"), fixed(worst(row[1] - row[0] for row in curve), 3),
                         fixed(100 * worst(row[3] - row[2] for row in curve if row[4] < last_strain), 2),
                         given(100 * target, digits=3),
                         f"{percent(min(in_band))} to {percent(max(in_band))}" if in_band else None])
    if not rows:
        return tag("p", "No layer has a soil curve or damping.") if curves or spectra else Html()
    return join(layer_table(["Layer", "G/G₀|largest error", "Damping|largest error, % points",
                             "Small-strain damping|target, %", "Achieved in the band|%"], rows),
                note("The damping error is taken up to 1 % strain. At larger strains, soil that can slide "
                     "changes to Masing loops, which exceed the target.") if has_gravity and curves else None,
                plots.attempt("the soil curves", lambda: plots.soil_curves(results)),
                plots.attempt("the strength", lambda: plots.strength(results)))


def resolution(results: Results) -> Html:
    wanted = results.highest_frequency

    def marked(frequency: object) -> object:
        short = real(frequency) < 0.995 * wanted
        return tag("b", number(frequency), class_="short") if short else number(frequency)

    rows = [[layer.get("name"), count(layer.get("cells")), number(layer.get("cell_size")),
             number(layer.get("cell_height")), marked(layer.get("resolved_frequency")),
             marked(layer.get("softened_frequency"))] for layer in results.layers if layer.get("cells") != 0]
    return join(tag("p", "Mesh and time step resolve waves up to ",
                    tag("b", number(results.resolved_frequency, "Hz")), f"; {given(wanted, 'Hz')} was "
                    "requested. Soil that yields carries shorter waves, so its cells resolve less than they "
                    "did at first. Results above the resolved frequency depend on the mesh, and the spectra "
                    "are shaded there."),
                layer_table(["Layer", "Cells", "Cell size|m", "Cell height|m", "At small strain|Hz",
                             "After softening|Hz"], rows),
                plots.attempt("the resolved frequency", lambda: plots.resolution(results)))


def gravity(results: Results) -> Html:
    if "gravity" not in results.summary:
        return Html()
    rows = [[receiver.name, *(fixed(value, 4) for value in receiver.values["permanent_displacement"])]
            for receiver in results.receivers if receiver.values.get("permanent_displacement")]
    figures = [plots.attempt(f"the {subject}", partial(plots.section, results, name))
               for name, subject in ({} if plots.UNAVAILABLE else plots.SECTIONS).items()]
    return join(facts(("Static factor of safety", fixed(results.summary.get("factor_of_safety"), 2))),
                layer_table(["Permanent displacement of", "East|m", "North|m", "Up|m"], rows),
                note("Displacements and shear strains are increments from the static state, and permanent "
                     "values are those of the last step. Each cell shows its most strained point, and grey "
                     "cells are elastic. This is a small-strain, total stress analysis, without excess pore "
                     "pressure."),
                *figures)


def stresses(results: Results) -> Html:
    rows = [[entry.get("layer"),
             *(number(real(entry.get(key)) / 1e3) for key in ("von_mises", "tension", "compression"))]
            for entry in results.summary.get("stresses") or []]
    if not rows:
        return Html()
    return join(layer_table(["Layer", "Von Mises|kPa", "Tension|kPa", "Compression|kPa"], rows),
                note("Peaks over each layer and all steps, ",
                     "with the static stress. " if "gravity" in results.summary else "without gravity. ",
                     "Peaks at sharp corners grow as cells get smaller."))
