"""Measures a run against its reference."""

from dataclasses import dataclass

import numpy as np

from .cases import Problem
from .run import Results
from .series import l2_error, low_pass, response_spectrum

PERIOD_COUNT = 30


@dataclass(frozen=True)
class Errors:
    """Of one trace: the relative L2 error of its velocity, and the largest one of its spectrum."""

    trace: str
    velocity: float
    spectrum: float
    worst_period: float


def measure(problem: Problem, results: Results) -> list[Errors]:
    time, periods = results.time, np.geomspace(*problem.periods, PERIOD_COUNT)
    errors = []
    for trace in problem.traces(results):
        series = [trace.velocity, trace.reference(time), trace.acceleration, trace.reference(time, 1)]
        if problem.low_pass:
            series = [low_pass(values, time[1] - time[0], problem.low_pass) for values in series]
        computed, expected = (response_spectrum(time, acceleration, periods) for acceleration in series[2:])
        misfit = np.abs(computed / expected - 1)
        errors.append(Errors(trace.name, l2_error(*series[:2]), misfit.max(), periods[misfit.argmax()]))
    return errors
