"""The problems, their limits, and the settings that each is run with."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterable

from . import references
from .folders import EXAMPLES, INPUTS, SOURCES
from .references import Trace
from .run import Results

# The limits hold for the errors of velocity and spectrum alike.
LAYERS_LIMIT, SOURCES_LIMIT, NONLINEAR_LIMIT, VALLEY_LIMIT = 0.02, 0.05, 0.05, 0.08

# A variant's name, and its element and integrator.
VARIANTS: dict[str, tuple[str, ...]] = {
    "default": (),
    "tet-implicit": ("tetrahedron", "implicit"),
    "tet-explicit": ("tetrahedron", "explicit"),
    "hex-implicit": ("hexahedron", "implicit"),
    "hex-explicit": ("hexahedron", "explicit"),
    "dg-implicit": ("discontinuous hexahedron", "implicit"),
}
CONTINUOUS = ("default", "tet-implicit", "tet-explicit", "hex-implicit", "hex-explicit")


@dataclass(frozen=True)
class Problem:
    """The spectra span the periods, from that of the highest frequency. `low_pass` is a corner in Hz."""

    parameters: Path
    reference: str
    traces: Callable[[Results], Iterable[Trace]]
    limit: float
    variants: tuple[str, ...]
    periods: tuple[float, float] = (0.1, 2)
    low_pass: float | None = None


@dataclass(frozen=True)
class Case:
    problem: Problem
    variant: str

    @property
    def name(self) -> str:
        return self.problem.parameters.stem + "/" + self.variant

    @property
    def settings(self) -> list[str]:
        return [f"Discretization/{name}={value}"
                for name, value in zip(("Element", "Integrator"), VARIANTS[self.variant])]


PULSES, MOTION = INPUTS / "ricker.csv", EXAMPLES / "synthetic_motion.csv"

PROBLEMS = [
    Problem(INPUTS / "elastic_layer.prm", "Propagator matrices",
            partial(references.layers, "elastic_layer.csv", PULSES, False), LAYERS_LIMIT, tuple(VARIANTS)),
    Problem(INPUTS / "damped_layers.prm", "Propagator matrices",
            partial(references.layers, "damped_layers.csv", MOTION, False), LAYERS_LIMIT, CONTINUOUS),
    Problem(INPUTS / "rigid_base.prm", "Propagator matrices",
            partial(references.layers, "damped_layers.csv", MOTION, True), LAYERS_LIMIT, CONTINUOUS),
    Problem(INPUTS / "round_valley.prm", "Trifunac's series", references.half_round_valley, VALLEY_LIMIT,
            CONTINUOUS),
    Problem(SOURCES / "lamb.prm", "Pekeris' closed form", references.lambs_problem, SOURCES_LIMIT,
            ("default", "tet-explicit", "hex-explicit"), periods=(1 / 1.2, 5)),
    Problem(SOURCES / "loh1.prm", "Discrete wavenumbers", references.loh1, SOURCES_LIMIT, ("default",),
            periods=(1, 5), low_pass=1),
    Problem(SOURCES / "loh1_small.prm", "Discrete wavenumbers", references.loh1, SOURCES_LIMIT, ("default",),
            periods=(1, 5), low_pass=1),
    Problem(INPUTS / "yielding_column.prm", "OpenSees 3.8",
            partial(references.opensees, "yielding_column.csv"), NONLINEAR_LIMIT, CONTINUOUS),
    Problem(INPUTS / "yielding_valley.prm", "OpenSees 3.8",
            partial(references.opensees, "yielding_valley.csv"), NONLINEAR_LIMIT, CONTINUOUS),
]

CASES = [Case(problem, variant) for problem in PROBLEMS for variant in problem.variants]

# These choices of element and integrator miss their limit, for the reasons in doc/verification.md.
KNOWN_MISSES = {
    "elastic_layer/tet-explicit",
    *(f"rigid_base/{variant}" for variant in CONTINUOUS[1:]),
    "yielding_column/tet-implicit", "yielding_column/hex-implicit", "yielding_column/hex-explicit",
    "yielding_valley/tet-implicit", "yielding_valley/hex-implicit",
}


def select(names: list[str]) -> list[Case]:
    """The cases that have one of the names as their own, their problem's or their variant's; all for none."""
    def names_of(case: Case) -> set[str]:
        return {case.name, *case.name.split("/")}

    for name in names:
        if not any(name in names_of(case) for case in CASES):
            raise ValueError(f"there is no case '{name}'; --list shows them")
    return [case for case in CASES if not names or names_of(case) & set(names)]
