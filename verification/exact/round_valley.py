"""A half-round valley in a half-space under a vertical SH wave, by the series of Trifunac (1971)."""

import numpy as np
from scipy.special import h2vp, hankel2, jv, jvp

from ..series import Spectrum
from ..tables import Layer
from .damping import constant_q


def transfer(soil: Layer, rock: Layer, radius: float, omega: Spectrum, distance: float,
             constant_q_at: float = 1) -> Spectrum:
    """The surface's motion at a distance from the axis over the outcrop's, with time factor exp(i omega t).

    The soil has constant Q, and the rock is elastic. On the surface the free field is J0 + 2 J2 + 2 J4 + ...
    of k r. Each term gets a standing wave inside and an outgoing one outside, such that displacement and
    traction are continuous across the valley's floor.
    """
    soil_speed = soil.vs * np.sqrt(constant_q(soil.damping, omega, constant_q_at))
    inner, outer = omega / soil_speed, omega / rock.vs
    contrast = soil.density * soil_speed / (rock.density * rock.vs)
    size = np.abs(outer) * radius
    last_order = size + 4 * np.cbrt(size) + 12

    is_inside = abs(distance) < radius
    total = np.zeros_like(omega) if is_inside else np.ones_like(omega)
    for order in range(0, int(last_order.max()) + 1, 2):
        used = order <= last_order
        a, b = inner[used] * radius, outer[used] * radius
        value, slope = jv(order, a), contrast[used] * jvp(order, a)
        factor = (2 if order else 1) / (value * h2vp(order, b) - slope * hankel2(order, b))
        if is_inside:
            wronskian = -2j / (np.pi * b)
            total[used] += factor * wronskian * jv(order, inner[used] * abs(distance))
        else:
            scattered = slope * jv(order, b) - value * jvp(order, b)
            total[used] += factor * scattered * hankel2(order, outer[used] * abs(distance))
    return total
