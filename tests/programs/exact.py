"""The exact motion of the harness's flat layers under its pulses."""

import numpy as np

from harness import pulses
from verification.exact import flat_layers
from verification.series import respond
from verification.tables import Layer


def transfer(layers, *arguments, **options):
    """That of flat_layers, for rows of a layer table."""
    return flat_layers.transfer([Layer(*row[:6]) for row in layers], *arguments, **options)


def acceleration(layers, time, depth=0, rigid_base=False, band=(0.2, 20), constant_q_at=None):
    """The response to the pulses, at evenly spaced times from zero."""
    def ratios(omega):
        return np.column_stack([transfer(layers, omega, depth, axis == 2, rigid_base, band, constant_q_at)
                                for axis in range(3)])

    count, step = 16384, time[1]
    # The pulses hold nothing above 60 Hz, where damping makes the propagators lose all digits.
    return respond(ratios, pulses(step * np.arange(count)), step, count, 60)[:len(time)]


def strain(layers, time, depth):
    """The engineering strains xx, yy, zz, xy, yz and xz."""
    gap = 0.005
    gradient = (acceleration(layers, time, depth - gap) - acceleration(layers, time, depth + gap)) / (2 * gap)
    for _ in range(2):
        gradient = time[1] * (np.cumsum(gradient, axis=0) - gradient / 2)
    result = np.zeros((len(time), 6))
    result[:, [5, 4, 2]] = gradient
    return result
