"""The outcome of each case as a row of a Markdown table, and its traces as rows of a CSV file."""

from dataclasses import dataclass

import numpy as np

from .cases import KNOWN_MISSES, Case
from .errors import Errors

HEADER = ("| Case | Reference | Element, integrator | Velocity | Spectrum | Limit | Result |\n"
          "|---|---|---|---|---|---|---|")
TRACES_HEADER = "case,trace,velocity_error,spectrum_error,worst_period"


@dataclass(frozen=True)
class Outcome:
    """A run that failed has neither a scheme nor errors."""

    case: Case
    scheme: str
    errors: list[Errors]

    def is_within(self, limit: float) -> bool:
        return bool(self.errors) and all(e.velocity <= limit and e.spectrum <= limit for e in self.errors)

    @property
    def verdict(self) -> str:
        """A known miss fails too once it is off by twice its limit."""
        if self.is_within(self.case.problem.limit):
            return "pass"
        is_known = self.case.name in KNOWN_MISSES and self.is_within(2 * self.case.problem.limit)
        return "known miss" if is_known else "**fail**"

    def row(self) -> str:
        largest = ["", ""]
        if self.errors:
            pairs = [(errors.velocity, errors.spectrum) for errors in self.errors]
            largest = [f"{100 * value:.2f} %" for value in np.max(pairs, axis=0)]
        problem = self.case.problem
        cells = [f"`{self.case.name}`", problem.reference, self.scheme or "The run failed", *largest,
                 f"{100 * problem.limit:g} %", self.verdict]
        return "| " + " | ".join(cells) + " |"

    def trace_rows(self) -> list[str]:
        return [f"{self.case.name},{e.trace},{e.velocity:.5f},{e.spectrum:.5f},{e.worst_period:.3f}"
                for e in self.errors]
