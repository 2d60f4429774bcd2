#!/usr/bin/python3
"""Writes doc/parameters.md from what the programs print with --print-parameters."""

import argparse
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]

INTRODUCTION = """# Parameters

`scripts/parameter_reference.py` writes this page from the programs' `--print-parameters`.
[Running a site study](running.md) describes the format of a parameter file.
"""


class Parameter(NamedTuple):
    section: str
    name: str
    default: str
    meaning: str


def read_parameters(program: Path) -> list[Parameter]:
    # Without a parameter file, no path is made absolute.
    listing = subprocess.run([program, "--print-parameters"], stdout=subprocess.PIPE, encoding="utf-8",
                             check=True).stdout
    parameters = []
    for section, body in re.findall(r"^subsection (.*)\n((?:.*\n)*?)end$", listing, re.MULTILINE):
        for comment, name, default in re.findall(r"((?:^ *#.*\n)*) *set (.*?) *=(.*)", body, re.MULTILINE):
            meaning = " ".join(re.sub(r"^ *#", "", comment, flags=re.MULTILINE).split())
            parameters.append(Parameter(section, name, default.strip(), meaning))
    return parameters


def row(parameter: Parameter) -> str:
    cells = (parameter.name, f"`{parameter.default}`" if parameter.default else "",
             re.sub(r"[\\*<\[`]", r"\\\g<0>", parameter.meaning))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def tables(parameters: list[Parameter]) -> list[str]:
    lines = []
    for section, own in groupby(parameters, lambda parameter: parameter.section):
        lines += [f"### {section}", "", "| Name | Default | Meaning |", "|---|---|---|", *map(row, own), ""]
    return lines


def compose(programs: Path) -> str:
    site, city, crust, comparison = (
        read_parameters(programs / name) for name in
        ("ground_amplification", "city_response", "crustal_deformation", "discretization_comparison"))
    return "\n".join([INTRODUCTION, "## ground_amplification", "", *tables(site),
                      "## city_response", "", "It has all parameters above, and these.", "",
                      *tables([parameter for parameter in city if parameter not in site]),
                      "## crustal_deformation", "", *tables(crust),
                      "## discretization_comparison", "", *tables(comparison)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build" / "bin",
                        help="the programs' folder (default: %(default)s)")
    parser.add_argument("--output", type=Path, default=ROOT / "doc" / "parameters.md",
                        help="default: %(default)s")
    options = parser.parse_args()
    try:
        page = compose(options.bin.resolve())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"parameter_reference: {error}. Build the programs, or name their folder with --bin.")
    options.output.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
