"""The sections on the run as a whole."""

from collections.abc import Iterable
from typing import Optional

from . import buildings, plots
from .markup import Html, count, facts, fixed, folded, given, join, note, number, percent, tag
from .results import Results, known, real

INPUT_KINDS = {
    "outcrop": "The record is the motion of the bedrock at a free surface. Half of it enters as the upgoing "
               "wave, through a compliant base that absorbs downgoing waves.",
    "incident": "The record is the upgoing wave alone, half of the outcrop motion. The base is compliant, "
                "and absorbs downgoing waves.",
    "within": "The record is the motion of the base itself, as in a borehole. The base is rigid, so no "
              "energy leaves through it.",
    "surface": "The record is the motion of the soil's surface. It was deconvolved to the outcrop motion, "
               "and the compliant base absorbs downgoing waves.",
}
SIDES = {
    "free field": "Each side is coupled to a 1D column of the local layers. Dashpots absorb scattered waves.",
    "periodic": "Opposite sides move together, as if the model were repeated.",
    "absorbing": "Dashpots absorb outgoing waves. They also drain a wave that comes in from the base.",
    "free": "The sides carry no traction, and reflect all waves.",
}
MOST_WARNINGS = 20


def explained(choice: Optional[str], meanings: dict[str, str]) -> Html:
    return join(tag("b", choice), ". ", meanings.get(choice, "")) if choice else Html()


def largest(candidates: Iterable[tuple[str, object]]) -> tuple[str, Optional[float]]:
    defined = [(name, real(value)) for name, value in candidates if known(value)]
    return max(defined, key=lambda pair: pair[1]) if defined else ("", None)


def card(title: str, value: str, remark: str) -> Html:
    remark = remark if len(remark) < 60 else remark[:59] + "…"
    return tag("div", tag("small", title), tag("b", value), tag("small", remark))


def headline(results: Results) -> Html:
    cards = []
    for key, title, unit in (("pga", "Largest PGA", "m/s²"), ("pgv", "Largest PGV", "m/s"),
                             ("jma_intensity", "JMA intensity", "")):
        name, value = largest((receiver.name, receiver.values.get(key)) for receiver in results.receivers)
        if value is not None:
            cards.append(card(title, number(value, unit) if unit else fixed(value, 2), f"receiver: {name}"))
    name, value = largest((receiver.name, (receiver.values.get("ratio_to_1d") or {}).get("pgv"))
                          for receiver in results.receivers)
    if value is not None and results.horizontal_axes > 0:
        cards.append(card("PGV, 3D/1D", fixed(value, 2), f"largest, at {name}"))
    name, value = largest((layer.get("name", ""), layer.get("peak_strain")) for layer in results.layers)
    if value is not None:
        cards.append(card("Peak shear strain", percent(value, "%"), f"layer: {name}"))
    if known(safety := results.summary.get("factor_of_safety")):
        cards.append(card("Factor of safety", fixed(safety, 2), "static, by strength reduction"))
    if known(results.resolved_frequency):
        cards.append(card("Resolved up to", number(results.resolved_frequency, "Hz"),
                          f"{given(results.highest_frequency, 'Hz')} requested"))
    if sum(tally := buildings.district_tally(results)) > 0:
        cards.insert(0, card("Moderate or worse", buildings.expected(sum(tally[2:])),
                             f"expected damage, of {count(sum(tally))} buildings"))
    return tag("div", *cards, class_="cards")


def main_figures(results: Results) -> Html:
    # Gravity under buildings on level ground leaves little settlement to show.
    name = "settlement" if "gravity" in results.summary and not results.group("buildings") else "pgv"
    maps = [entry for entry in results.summary.get("maps") or []
            if entry.get("name") == name and results.horizontal_axes > 0]
    figures = [plots.attempt("the map", lambda: plots.surface_map(results, entry)) for entry in maps]
    figures.append(plots.attempt("the spectra", lambda: plots.compared_spectra(results)))
    return tag("div", *figures, class_="halves")


def warning_box(results: Results) -> Html:
    # A warning about an earlier attempt at this report no longer holds.
    warnings = [tag("li", text) for text in results.summary.get("warnings") or []
                if not text.startswith("report.html ")]
    if not warnings:
        return Html()
    rest = warnings[MOST_WARNINGS:]
    return tag("div", tag("b", "Warning" if len(warnings) == 1 else f"{len(warnings)} warnings"),
               tag("ul", *warnings[:MOST_WARNINGS]),
               folded(f"{len(rest)} more", tag("ul", *rest)) if rest else None, class_="warnings")


def summary(results: Results) -> Html:
    values = results.summary
    duration = number(real(values.get("steps")) * real(values.get("time_step")), "s")
    parts = []
    if values.get("failure") is not None:
        parts.append(tag("div", tag("b", f"The run failed after {count(values.get('steps'))} steps. "),
                         values["failure"], tag("p", "All results below end there, at ", duration,
                                                ". Peaks and spectra are incomplete."), class_="failure"))
    if warnings := warning_box(results):
        parts.append(warnings)
    if not parts:
        parts.append(tag("p", f"The run completed {duration} of shaking without warnings."))
    return join(*parts, headline(results), note(plots.UNAVAILABLE) if plots.UNAVAILABLE else None,
                main_figures(results))


def model(results: Results) -> str:
    east, north = (number(extent, "m", 4) for extent in results.size)
    if results.horizontal_axes == 0:
        return "A 1D column: nothing varies horizontally."
    origin = ", ".join(given(value) for value in results.summary.get("origin") or (0, 0))
    if results.horizontal_axes == 1:
        along = f"{east} to the east" if results.size[0] > 0 else f"{north} to the north"
        return f"A 2D section, {along} from ({origin}). Nothing varies across it."
    return f"3D, {east} to the east by {north} to the north, from the south-west corner ({origin})."


def damping(results: Results) -> Html:
    values = results.group("damping")
    low, high = map(given, results.damping_band)
    return explained(values.get("model"), {
        "constant Q": f"The layers' small-strain damping holds from {low} to {high} Hz, and their wave "
                      f"speeds at {given(values.get('reference_frequency'), 'Hz')}. Hysteresis adds to it.",
        "Rayleigh": f"The layers' small-strain damping is exact at {low} and {high} Hz, lower in between and "
                    "higher outside. Hysteresis adds to it."})


def parameters(results: Results) -> Html:
    # The file's comments are the manual, and would fill pages.
    lines = [line.split(" # default:")[0].rstrip() for line in results.text("parameters.prm").split("\n")]
    text = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return folded("Effective parameters (parameters.prm)", tag("pre", text)) if text else Html()


def inputs(results: Results) -> Html:
    return join(facts(
        ("Model", model(results)),
        ("Axes and units", "x east, y north, z up. Depth is below the local ground surface. Units are SI. "
                           "Strain, damping and drift are in per cent here, and fractions in the files."),
        ("Projection", results.projection or "None: coordinates are local metres."),
        ("Motions", "Total (absolute), not relative to the base."),
        ("Input motion", explained(results.group("input_motion").get("kind"), INPUT_KINDS) or "No record."),
        ("Sides", explained(results.summary.get("sides"), SIDES) if results.horizontal_axes else None),
        ("Damping", damping(results)),
        ("Soil", "Total stress, with no pore pressure and no liquefaction. Shear strain is engineering "
                 "strain, √(2 e:e) of the deviator e.")),
        parameters(results))


def convergence(results: Results) -> Html:
    solver, steps = results.group("solver"), real(results.summary.get("steps"))
    method = "Method", solver.get("description") or solver.get("method")
    if results.summary.get("integrator", "implicit") != "implicit":
        return facts(method)

    def total(key: str) -> Optional[str]:
        if not (known(solver.get(key)) and steps > 0):
            return None
        return f"{count(solver[key])}, or {number(real(solver[key]) / steps)} per step"

    return join(facts(method,
                      ("Predictor", solver.get("predictor")),
                      ("Equilibrium iterations", total("equilibrium_iterations")),
                      ("Solver iterations", total("iterations")),
                      ("Step cuts", count(solver.get("step_cuts")))),
                plots.attempt("convergence", lambda: plots.convergence(results)))


def statistics(results: Results) -> Html:
    values, seconds = results.summary, results.group("seconds")
    times = [f"{stage} {number(seconds[stage], 's')}" for stage in ("setup", "stepping", "output")
             if stage in seconds]
    resumed = real(values.get("resumed_at"))
    return facts(("Element", values.get("element")),
                 ("Cells", count(values.get("cells"))),
                 ("Unknowns", count(values.get("unknowns"))),
                 ("Steps", f"{count(values.get('steps'))} of {number(values.get('time_step'), 's')}"),
                 ("Resumed at", number(resumed, "s") if resumed > 0 else None),
                 ("MPI ranks", count(values.get("ranks"))),
                 ("Wall-clock time", ", ".join(times)),
                 ("Peak memory, all ranks", number(real(values.get("peak_memory_bytes")) / 1e6, "MB")))
