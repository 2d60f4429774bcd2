"""The section on buildings."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from . import plots
from .markup import Html, count, facts, fixed, join, note, table, tag
from .results import DAMAGE_STATES, Results, as_typed, known, real

HEIGHTS = (10, 20, 30, 60, 100)
HEIGHT_NAMES = ("under 10 m", "10 to 20 m", "20 to 30 m", "30 to 60 m", "60 to 100 m", "100 m and more")
MOST_ROWS = 30
PROBABILITIES = tuple(f"p_{state}" for state in DAMAGE_STATES[1:])

# The expected number of buildings in each state.
Tally = list[float]


def total(tallies: Iterable[Tally]) -> Tally:
    return [sum(column) for column in zip(*tallies)]


def distribution(state: str, reached: Sequence[str]) -> Tally:
    """One building's chance of each state. Without probabilities of reaching them, its state is certain."""
    if not all(map(known, reached)):
        return [float(state == name) for name in DAMAGE_STATES]
    steps = [1, *map(real, reached), 0]
    return [more - fewer for more, fewer in zip(steps, steps[1:])]


def district_tally(results: Results) -> Tally:
    values = results.group("buildings")
    states = values.get("expected_damage") or values.get("damage") or {}
    return [real(states.get(state) or 0) for state in DAMAGE_STATES]


def expected(value: float) -> str:
    return f"{round(value, 1) + 0.0:,.10g}"


def damage_table(heading: str, groups: Iterable[tuple[str, Tally]]) -> Html:
    rows = [[name, count(sum(tally)), *map(expected, tally), fixed(100 * sum(tally[2:]) / sum(tally), 1)]
            for name, tally in groups if sum(tally) > 0]
    return table([heading, "Buildings", *(f"{state.capitalize()}|expected" for state in DAMAGE_STATES),
                  "Moderate or worse|%"], rows)


def commonest(groups: dict[str, list[Tally]]) -> list[tuple[str, Tally]]:
    ranked = [(name, total(each)) for name, each in sorted(groups.items(), key=lambda group: -len(group[1]))]
    return [*ranked[:MOST_ROWS],
            (f"{len(ranked) - MOST_ROWS:,} other types", total(tally for _, tally in ranked[MOST_ROWS:]))]


def reason_table(reasons: Counter[tuple[str, str]]) -> Html:
    ranked = sorted(reasons.items(), key=lambda item: (item[0][0] != "dropped", -item[1]))
    if not ranked:
        return Html()
    return join(tag("h3", "Dropped and repaired footprints"),
                table(["Status", "Reason", "Footprints"],
                      [[status, reason, count(n)] for (status, reason), n in ranked[:MOST_ROWS]], words=2),
                note(f"buildings.csv has {len(ranked) - MOST_ROWS:,} more reasons.")
                if len(ranked) > MOST_ROWS else None)


def section(results: Results) -> Html:
    values = results.group("buildings")
    if not values:
        return Html()
    by_type: dict[str, list[Tally]] = defaultdict(list)
    by_height: list[list[Tally]] = [[] for _ in HEIGHT_NAMES]
    reasons: Counter[tuple[str, str]] = Counter()
    responses = []
    for status, reason, kind, height, period, drift, state, *reached in results.rows(
            "buildings.csv", "status", "reason", "type", "height", "period", "drift", "damage",
            *PROBABILITIES):
        if status != "ok":
            reasons[status, reason] += 1
        if state in DAMAGE_STATES:
            tally = distribution(state, reached)
            by_type[as_typed(kind)].append(tally)
            if known(height):
                by_height[bisect.bisect(HEIGHTS, real(height))].append(tally)
            responses.append((real(period), real(drift), DAMAGE_STATES.index(state)))

    footprints = ", ".join(f"{count(values.get(key))} {key}" for key in ("ok", "repaired", "dropped"))
    return join(
        tag("div", tag("b", "Damage is a district statistic, not a verdict on one building. "),
            "Each building is a shear model with the typical properties of its type and height, and its "
            "peak interstorey drift gives the probability of each state by lognormal fragility functions. "
            "The tables add up those probabilities. A real building may do much better or much worse.",
            class_="warnings"),
        facts(("Footprints", f"{count(values.get('count'))}: {footprints}"),
              ("Coupling to the ground", values.get("coupling"))),
        damage_table("District", [("all", district_tally(results))]),
        plots.attempt("the damage maps", lambda: plots.damage_map(results)),
        damage_table("Type", commonest(by_type)),
        damage_table("Height", zip(HEIGHT_NAMES, map(total, by_height))),
        plots.attempt("drift against period", lambda: plots.drift(responses)),
        reason_table(reasons))
