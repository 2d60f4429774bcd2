"""Kjartansson's (1979) solid, whose quality factor is the same at all frequencies."""

import numpy as np

from ..series import Spectrum


def constant_q(ratio: float, omega: Spectrum, reference_frequency: float) -> Spectrum:
    """The factor on density * speed^2 for Q = 1 / (2 ratio), with the time factor exp(i omega t).

    The speed is the phase velocity at the reference frequency.
    """
    loss = np.arctan(2 * ratio)
    dispersion = (1j * omega / (2 * np.pi * reference_frequency)) ** (2 * loss / np.pi)
    return np.asarray(np.cos(loss / 2) ** 2 * dispersion)
