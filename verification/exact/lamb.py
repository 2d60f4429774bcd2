"""Lamb's problem for a Poisson ratio of 1/4, by the closed form of Pekeris (1955)."""

from typing import Callable

import numpy as np
from scipy.special import roots_legendre

from ..series import Series
from ..tables import Layer

ROOT_3 = np.sqrt(3)

# The arrivals of P and Rayleigh waves, over that of S waves.
P_ARRIVAL, RAYLEIGH_ARRIVAL = 1 / ROOT_3, np.sqrt(3 + ROOT_3) / 2


def step_response(tau: Series) -> Series:
    """The displacement between those two arrivals over the static one, at tau = time * vs / distance."""
    early = np.minimum(tau, 1)
    rayleigh = np.sqrt((3 * ROOT_3 + 5) / (RAYLEIGH_ARRIVAL**2 - tau**2))
    body = np.sqrt((3 * ROOT_3 - 5) / (early**2 - (3 - ROOT_3) / 4)) - np.sqrt(3 / (early**2 - 1 / 4))
    return np.asarray(np.where(tau < 1, (6 - rayleigh + body) / 12, 1 - rayleigh / 6))


def vertical_displacement(rock: Layer, distance: float, force: Callable[[Series], Series],
                          time: Series) -> Series:
    """At the surface, along a vertical force on the surface whose history is smooth and starts at zero."""
    if not np.isclose(rock.vp / rock.vs, ROOT_3, rtol=1e-4):
        raise ValueError("Pekeris' solution needs a Poisson ratio of 1/4")
    # Gauss's rule on either side of the S arrival, in sqrt(RAYLEIGH_ARRIVAL - tau) to remove the singularity.
    points, weights = roots_legendre(100)
    travel = distance / rock.vs
    total = force(time - RAYLEIGH_ARRIVAL * travel)
    gap = 1e-5
    for start, end in ((P_ARRIVAL, 1), (1, RAYLEIGH_ARRIVAL)):
        high, low = np.sqrt(RAYLEIGH_ARRIVAL - start), np.sqrt(RAYLEIGH_ARRIVAL - end)
        root = low + (high - low) * (points + 1) / 2
        tau = RAYLEIGH_ARRIVAL - root**2
        delayed = time[:, None] - tau * travel
        rate = (force(delayed + gap * travel) - force(delayed - gap * travel)) / (2 * gap)
        total = total + rate @ (step_response(tau) * root * (high - low) * weights)
    return np.asarray(total * 3 / (8 * np.pi * rock.density * rock.vs**2 * distance))
