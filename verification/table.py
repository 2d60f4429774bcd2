"""The outcome of each case as a row of a Markdown table, and its traces as rows of a CSV file."""

from dataclasses import dataclass

import numpy as np

from .cases import Case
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

    @property
    def passed(self) -> bool:
        limit = self.case.problem.limit
        return bool(self.errors) and all(e.velocity <= limit and e.spectrum <= limit for e in self.errors)

    def row(self) -> str:
        largest = ["", ""]
        if self.errors:
            pairs = [(errors.velocity, errors.spectrum) for errors in self.errors]
            largest = [f"{100 * value:.2f} %" for value in np.max(pairs, axis=0)]
        problem = self.case.problem
        cells = [f"`{self.case.name}`", problem.reference, self.scheme or "The run failed", *largest,
                 f"{100 * problem.limit:g} %", "pass" if self.passed else "**fail**"]
        return "| " + " | ".join(cells) + " |"

    def trace_rows(self) -> list[str]:
        return [f"{self.case.name},{e.trace},{e.velocity:.5f},{e.spectrum:.5f},{e.worst_period:.3f}"
                for e in self.errors]
