"""The sections on what shakes the ground, and on how it moves."""

from functools import partial

from . import plots
from .markup import Html, count, facts, fixed, join, note, number, table, tag
from .results import Receiver, Results, unit_of

MOST_PLOTTED, MOST_LISTED, MOST_MAPS = 6, 200, 24


def input_motion(results: Results) -> Html:
    kind = results.group("input_motion").get("kind")
    if not kind or not results.has("input_motion.csv"):
        return Html()
    meaning = {"within": "The motion of the rigid base", "surface": "The deconvolved outcrop motion",
               "incident": "The outcrop motion, twice the incident record"}.get(kind, "The outcrop motion")
    return join(tag("p", meaning, ", as the model received it: after any scaling, rotation and correction."),
                plots.attempt("the input motion", lambda: plots.input_motion(results)))


def sources(results: Results) -> Html:
    values = results.group("sources")
    if not values:
        return Html()
    return facts(("Points or subfaults", count(values.get("count"))),
                 ("Seismic moment", number(values.get("moment") or None, "N m")),
                 ("Moment magnitude", fixed(values.get("magnitude"), 2)))


def measures(results: Results, receiver: Receiver) -> list[object]:
    values = receiver.values
    ratios = values.get("ratio_to_1d") or {}
    return [receiver.name, fixed(values.get("depth"), 1),
            *(number(values.get(key)) for key in ("pga", "pgv", "arias", "si")),
            fixed(values.get("jma_intensity"), 2),
            *(fixed(ratios.get(key), 2) for key in ("pga", "pgv", "si") if results.horizontal_axes)]


def peaks(receiver: Receiver) -> Html:
    quantities = {"peak_acceleration": "Acceleration, m/s²", "peak_velocity": "Velocity, m/s",
                  "peak_displacement": "Displacement, m"}
    return table(["Peak", "East", "North", "Up"],
                 [[title, *(number(value) for value in receiver.values[key])]
                  for key, title in quantities.items() if receiver.values.get(key)])


def details(results: Results, receiver: Receiver) -> Html:
    place = ", ".join(f"{key} {fixed(receiver.values.get(key), 1)} m"
                      for key in ("east", "north", "depth", "elevation"))
    panels = [plots.attempt(title, partial(draw, results, receiver))
              for title, draw in ([] if plots.UNAVAILABLE else plots.RECEIVER_PANELS)]
    return join(tag("h3", "Receiver ", receiver.name), note(place.capitalize(), "."),
                plots.attempt("the histories", lambda: plots.histories(results, receiver)),
                tag("div", *panels, peaks(receiver), class_="thirds"))


def receivers(results: Results) -> Html:
    everyone = results.receivers
    if not everyone:
        return Html()
    header = ["Receiver", "Depth|m", "PGA|m/s²", "PGV|m/s", "Arias|m/s", "SI|m/s", "JMA|intensity",
              *(("PGA|3D/1D", "PGV|3D/1D", "SI|3D/1D") if results.horizontal_axes else ())]
    remarks = ["PGA and PGV are peaks of the horizontal vector, Arias intensity is the sum of east and "
               "north, and SI is the largest over azimuth. Nothing is filtered."]
    if results.horizontal_axes and any(receiver.values.get("ratio_to_1d") for receiver in everyone):
        remarks.append("1D is the column of soil under the receiver, solved alone with the same input "
                       "motion.")
    if len(everyone) > MOST_LISTED:
        remarks.append(f"The table lists the first {MOST_LISTED} of {len(everyone):,} receivers.")
    if len(everyone) > MOST_PLOTTED:
        remarks.append(f"The first {MOST_PLOTTED} are shown in detail; summary.json and the CSV files hold "
                       "all.")
    return join(table(header, (measures(results, receiver) for receiver in everyone[:MOST_LISTED])),
                note(" ".join(remarks)),
                *(details(results, receiver) for receiver in everyone[:MOST_PLOTTED]))


def maps(results: Results) -> Html:
    entries = results.summary.get("maps") or []
    if not entries or results.horizontal_axes == 0:
        return Html()
    rows = [[entry.get("description") or entry.get("name"), entry.get("file"),
             number(entry.get("max"), unit_of(entry))] for entry in entries]
    panels = [plots.attempt(f"the map {entry.get('name')}", lambda: plots.surface_map(results, entry))
              for entry in entries[:MOST_MAPS]]
    return join(tag("div", *panels, class_="halves"),
                note("Triangles mark the receivers.") if any(panels) else None,
                note("The record has one horizontal component. RotD50 is a median over all directions, and "
                     "so 0.71 of the spectrum along that one.") if results.direction else None,
                table(["Measure", "GeoTIFF", "Largest"], rows, words=2))
