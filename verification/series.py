"""Evenly sampled time series: a pulse, filters, response spectra and errors."""

from typing import Callable

import numpy as np
import numpy.typing as npt
from scipy.interpolate import CubicSpline
from scipy.signal import cont2discrete, lfilter

Series = npt.NDArray[np.float64]
Spectrum = npt.NDArray[np.complex128]
Transfer = Callable[[Spectrum], Spectrum]


def ricker(time: Series, frequency: float) -> Series:
    """The wavelet with this peak frequency, which is 1 at time zero."""
    phase = (np.pi * frequency * time) ** 2
    return np.asarray((1 - 2 * phase) * np.exp(-phase))


def respond(transfer: Transfer, excitation: Series, step: float, count: int,
            highest_frequency: float) -> Series:
    """The response of a causal system, with `count` samples of which the last third or so are unreliable.

    The transfer function has the time factor exp(i omega t), and is asked only below the highest frequency.
    Time and frequency run along the first axis, and the second has the channels. A decaying window keeps the
    ringing of an undamped system from wrapping round, so omega is complex.
    """
    decay = 10 / (count * step)
    window = np.exp(-decay * step * np.arange(count))[:, None]
    frequency = np.fft.rfftfreq(count, step)
    omega = 2 * np.pi * frequency[frequency < highest_frequency] - 1j * decay
    spectrum = np.fft.rfft(excitation[:count] * window[:len(excitation)], count, axis=0)[:len(omega)]
    return np.asarray(np.fft.irfft(transfer(omega) * spectrum, count, axis=0) / window)


def low_pass(series: Series, step: float, corner: float) -> Series:
    """The gain of a fourth-order Butterworth filter, run forwards and backwards."""
    size = 4 * len(series)
    gain = 1 / (1 + (np.fft.rfftfreq(size, step) / corner) ** 8)
    return np.fft.irfft(gain * np.fft.rfft(series, size), size)[:len(series)]


def response_spectrum(time: Series, acceleration: Series, periods: Series, damping: float = 0.05) -> Series:
    """Pseudo-accelerations of oscillators that start at rest and stop with the series."""
    fine, step = np.linspace(time[0], time[-1], 8 * len(time) - 7, retstep=True)
    excitation = CubicSpline(time, acceleration)(fine)
    peaks = []
    # Time is counted in steps, which keeps the filters well conditioned.
    for omega in 2 * np.pi / periods * step:
        numerator, denominator, _ = cont2discrete(([omega**2], [1, 2 * damping * omega, omega**2]), 1, "foh")
        peaks.append(np.abs(lfilter(numerator[0], denominator, excitation)).max())
    return np.array(peaks)


def l2_error(values: Series, reference: Series) -> float:
    return float(np.linalg.norm(values - reference) / np.linalg.norm(reference))
