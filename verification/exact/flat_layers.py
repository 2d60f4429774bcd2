"""Flat viscoelastic layers under vertical waves, by propagator matrices."""

from typing import Sequence

import numpy as np

from ..series import Spectrum
from ..tables import Layer
from .damping import constant_q


def transfer(layers: Sequence[Layer], omega: Spectrum, depth: float, vertical: bool, rigid_base: bool,
             band: tuple[float, float] = (0.2, 20), constant_q_at: float | None = None) -> Spectrum:
    """Total motion at a depth over the outcrop or base motion, with time factor exp(i omega t).

    Rayleigh's damping is exact at the ends of the band. Its mass term acts on the velocity relative to the
    input, so with the input at 1, the relative displacement w obeys
    modulus w'' + density (omega^2 - i omega alpha) w = -density omega^2.

    With constant_q_at, the damping is instead of constant Q, and the layers' speeds hold at that frequency.
    """
    low, high = 2 * np.pi * np.array(band)

    def speed(layer: Layer) -> float:
        return layer.vp if vertical else layer.vs

    def damp(ratio: float) -> tuple[Spectrum, Spectrum]:
        """The factor on the modulus, and what stands for omega^2."""
        if constant_q_at is None:
            beta = 2 * ratio / (low + high)
            return 1 + 1j * omega * beta, omega**2 - 1j * omega * beta * low * high
        return constant_q(ratio, omega, constant_q_at), omega**2

    def descend(at_surface: Spectrum | float, distance: float) -> tuple[Spectrum, Spectrum]:
        w, stress = at_surface + 0j * omega, 0j * omega
        for layer in layers[:-1]:
            height = min(layer.thickness, distance)
            distance -= height
            factor, inertia = damp(layer.damping)
            modulus = layer.density * speed(layer) ** 2 * factor
            k, uniform = np.sqrt(layer.density * inertia / modulus), -omega**2 / inertia
            cos, sin = np.cos(k * height), np.sin(k * height)
            w, stress = (uniform + (w - uniform) * cos + stress * sin / (k * modulus),
                         stress * cos - (w - uniform) * k * modulus * sin)
        return w, stress

    def base_residual(at_surface: float) -> Spectrum:
        w, stress = descend(at_surface, np.inf)
        return w if rigid_base else stress + 1j * omega * layers[-1].density * speed(layers[-1]) * w

    # The residual is affine in the unknown surface value.
    at_zero, at_one = base_residual(0), base_residual(1)
    return 1 + descend(at_zero / (at_zero - at_one), depth)[0]
