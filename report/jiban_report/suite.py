"""The sections on a suite of records, and on random profiles."""

from functools import partial

from . import buildings, overview, plots
from .markup import Html, count, given, join, note, number, percent, table, tag
from .motion import MOST_LISTED, MOST_MAPS, MOST_PLOTTED
from .results import DAMAGE_STATES, Entry, Receiver, Results, real


def entries(results: Results) -> list[Entry]:
    return results.group("suite").get("records") or []


def summary(results: Results) -> Html:
    suite, failure = results.group("suite"), results.summary.get("failure")
    finished = [entry for entry in entries(results) if entry.get("failure") is None]
    cards = [overview.card("Records", count(len(finished)), f"{suite.get('method')} soil")]
    if suite.get("profiles"):
        cards.append(overview.card("Random profiles", count(suite["profiles"]),
                                   f"sigma of ln Vs: {given(suite.get('vs_sigma'))}"))
    for key, title, text in (("pga", "Largest PGA", partial(number, unit="m/s²")),
                             ("peak_strain", "Peak shear strain", partial(percent, unit="%"))):
        name, value = overview.largest((entry["name"], entry.get(key)) for entry in finished)
        if value is not None:
            cards.append(overview.card(title, text(value), f"record: {name}"))
    figures = [plots.attempt("the input spectra", lambda: plots.input_spectra(results))]
    figures += [plots.attempt("the spectra", partial(plots.suite_spectra, results, receiver))
                for first in results.records[:1] for receiver in first.receivers[:1]]
    return join(tag("div", tag("b", "Not all records ran. "), failure, class_="failure") if failure else None,
                overview.warning_box(results), tag("div", *cards, class_="cards"),
                note(plots.UNAVAILABLE) if plots.UNAVAILABLE else None, tag("div", *figures, class_="halves"))


def records(results: Results) -> Html:
    rows = [[entry.get("name"), entry.get("failure") or entry.get("folder"), number(entry.get("scale")),
             number(entry.get("pga")), percent(entry.get("peak_strain")),
             number(entry.get("resolved_frequency"))] for entry in entries(results)[:MOST_LISTED]]
    return join(table(["Record", "Results", "Scale", "Largest PGA|m/s²", "Peak strain|%",
                       "Resolved up to|Hz"], rows, words=2),
                note("A horizontal spectrum is RotD50, or the spectrum along a record that has one "
                     "horizontal component. PGA is the largest at any receiver. This table and the peaks in "
                     "the summary are for the base-case profile, as given in the layer table."))


def details(results: Results, receiver: Receiver) -> Html:
    rows = [[given(period), number(mean), number(sigma, digits=2), number(arithmetic), number(amplification)]
            for period, mean, sigma, arithmetic, amplification in results.rows(
                receiver.file("statistics/spectra"), "period", "geometric_mean", "sigma_ln", "mean",
                "amplification")]
    return join(tag("h3", "Receiver ", receiver.name),
                tag("div", plots.attempt("the spectra", partial(plots.suite_spectra, results, receiver)),
                    plots.attempt("the amplification", partial(plots.amplification, results, receiver)),
                    class_="halves"),
                tag("details", tag("summary", "The spectrum as a table"),
                    table(["Period|s", "Geometric mean|m/s²", "Sigma of ln", "Mean|m/s²", "Amplification"],
                          rows, words=0), note("From ", receiver.file("statistics/spectra"), ".")))


def receivers(results: Results) -> Html:
    if not results.records:
        return Html()
    first = results.records[0]
    parts = []
    for index, receiver in enumerate(first.receivers[:MOST_PLOTTED]):
        parts.append(details(results, receiver))
        if index == 0 or first.horizontal_axes > 0:
            parts.append(plots.attempt("the profiles", partial(plots.suite_profiles, results, receiver)))
    return join(*parts)


def maps(results: Results) -> Html:
    listed = results.summary.get("maps") or []
    if not listed or not results.records:
        return Html()
    return tag("div", *(plots.attempt(f"the map {entry.get('name')}",
                                      partial(plots.surface_map, results.records[0], entry, results.folder))
                        for entry in listed[:MOST_MAPS]), class_="halves")


def damage(results: Results) -> Html:
    tallies = [(entry["name"], [real(entry["expected_damage"].get(state)) for state in DAMAGE_STATES])
               for entry in entries(results) if entry.get("expected_damage")]
    if not tallies:
        return Html()
    mean = [value / len(tallies) for value in buildings.total(tally for _, tally in tallies)]
    return buildings.damage_table("Record", [("mean of all", mean), *tallies[:MOST_LISTED]])
