"""Runs Jiban on problems with independent solutions, and writes a table of the errors.

The exit status is 0 if each case passes or is a known miss, 1 if one fails, and 2 for a wrong command.
"""

import argparse
import sys
from pathlib import Path

from . import table
from .cases import Case, select
from .errors import measure
from .folders import ROOT
from .run import RunError, run


def verify(case: Case, program: Path, ranks: int, settings: list[str], output: Path) -> table.Outcome:
    folder = output / case.name
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        results = run(program, ranks, case.problem.parameters, case.settings + settings, folder)
    except RunError as error:
        print(f"verify: {case.name}: {error}", file=sys.stderr)
        return table.Outcome(case, "", [])
    return table.Outcome(case, results.scheme, measure(case.problem, results))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/verify", description=__doc__, allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="a case such as round_valley/default, or either half of one (default: all)")
    parser.add_argument("--list", action="store_true", help="print the cases' names, and run nothing")
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin", metavar="FOLDER",
                        help="use the programs in this folder, and neither install nor build anything")
    parser.add_argument("--ranks", type=int, default=1, metavar="N", help="MPI ranks of a run (default: 1)")
    parser.add_argument("--output", type=Path, default=ROOT / "output" / "verification", metavar="FOLDER",
                        help="for the runs, table.md and traces.csv (default: output/verification)")
    parser.add_argument("--set", action="append", default=[], metavar="SECTION/NAME=VALUE", dest="settings",
                        help="change a parameter in each run; may be repeated")
    options = parser.parse_intermixed_args()
    try:
        cases = select(options.names)
    except ValueError as error:
        parser.error(str(error))
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return 0
    program, output = options.bin.resolve() / "ground_amplification", options.output.resolve()
    if not program.is_file():
        parser.error(f"there is no {program}")
    if options.ranks < 1:
        parser.error("--ranks must be at least 1")
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(str(error))

    heading = table.HEADER
    if options.settings:
        heading = f"Each run has {', '.join(f'`{setting}`' for setting in options.settings)}.\n\n{heading}"
    print(heading, flush=True)
    outcomes = []
    for case in cases:
        outcomes.append(verify(case, program, options.ranks, options.settings, output))
        print(outcomes[-1].row(), flush=True)
    (output / "table.md").write_text("\n".join([heading, *(outcome.row() for outcome in outcomes), ""]))
    traces = [row for outcome in outcomes for row in outcome.trace_rows()]
    (output / "traces.csv").write_text("\n".join([table.TRACES_HEADER, *traces, ""]))

    passed, known = (sum(outcome.verdict == word for outcome in outcomes) for word in ("pass", "known miss"))
    print(f"\n{passed} of {len(outcomes)} cases pass, and {known} miss as doc/verification.md explains. "
          f"The table is {output / 'table.md'}.")
    return 0 if passed + known == len(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
