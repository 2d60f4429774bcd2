"""A moment tensor under an elastic layer on a half-space, by discrete wavenumbers (Bouchon 1981).

The field is a sum of plane waves exp(i (omega t + k x)). For each, x is the direction of travel, y lies
across it and z points down, and the source is a jump in displacement and traction at its depth.
"""

from typing import Callable

import numpy as np
from scipy.special import jv

from ..series import Series, Spectrum
from ..tables import Layer

# Displacements and tractions of the downgoing and then the upgoing waves as columns, and the decay rates of
# either kind. The first axis runs over the wavenumbers.
Waves = Callable[[Layer, complex, Series], tuple[Spectrum, Spectrum]]

# A moment tensor radiates azimuthal orders up to 2, and a horizontal component adds one.
ORDERS = np.arange(-3, 4)


def sh_waves(layer: Layer, omega: complex, k: Series) -> tuple[Spectrum, Spectrum]:
    """The rows are uy and the stress yz."""
    decay = np.sqrt(k**2 - (omega / layer.vs) ** 2)
    stress, one = layer.density * layer.vs**2 * decay, np.ones_like(decay)
    return np.array([[one, -stress], [one, stress]]).T, decay[:, None]


def p_sv_waves(layer: Layer, omega: complex, k: Series) -> tuple[Spectrum, Spectrum]:
    """The rows are ux, uz and the stresses xz and zz."""
    p, s = (np.sqrt(k**2 - (omega / speed) ** 2) for speed in (layer.vp, layer.vs))
    rigidity = layer.density * layer.vs**2
    even, odd = 2 * rigidity * k**2 - layer.density * omega**2, 2j * rigidity * k
    columns = [column for sign in (-1, 1) for column in ([1j * k, sign * p, sign * p * odd, even],
                                                         [-sign * s, 1j * k, -even, sign * s * odd])]
    return np.array(columns).T, np.column_stack([p, s])


def surface_response(waves: Waves, layer: Layer, rock: Layer, depth: float, omega: complex,
                     k: Series) -> Spectrum:
    """The surface's displacements for a unit jump in each row of the waves: [wavenumber, component, jump].

    Each wave is measured where it starts, so that no exponential grows.
    """
    (upper, decay), (lower, rock_decay) = waves(layer, omega, k), waves(rock, omega, k)
    n = decay.shape[1]
    rising = -np.linalg.inv(lower)[:, n:] * np.exp(-rock_decay * (depth - layer.thickness))[:, :, None]
    crossing = np.exp(-decay * layer.thickness)[:, None, :]
    top = np.concatenate([upper[:, :, :n], upper[:, :, n:] * crossing], axis=2)
    bottom = np.concatenate([upper[:, :, :n] * crossing, upper[:, :, n:]], axis=2)
    # The surface is free, and the interface welded. The unknowns are the layer's waves and those that return.
    matrix = np.block([[top[:, n:], np.zeros((len(k), n, n))], [bottom, -lower[:, :, :n]]])
    load = np.concatenate([np.zeros((len(k), n, 2 * n)), lower[:, :, n:] @ rising], axis=1)
    return np.asarray(top[:, :n] @ np.linalg.solve(matrix, load)[:, :2 * n])


def jumps(rock: Layer, moment: Series, axes: Series, k: Series) -> Spectrum:
    """Those of the P-SV and then the SH rows, for waves with these axes as rows: [wavenumber, jump]."""
    m = axes @ moment @ axes.T
    rigidity, modulus = rock.density * rock.vs**2, rock.density * rock.vp**2
    displacement = [m[0, 2] / rigidity, m[2, 2] / modulus, 0, 0, m[1, 2] / rigidity, 0]
    traction = [0, 0, m[0, 0] - (1 - 2 * rigidity / modulus) * m[2, 2], 0, 0, m[0, 1]]
    return np.asarray(displacement + 1j * np.outer(k, traction))


def transfer(layer: Layer, rock: Layer, depth: float, moment: Series, receivers: Series, omega: Spectrum,
             duration: float) -> Spectrum:
    """Surface displacements over the moment's history: [frequency, receiver, component].

    The tensor and the components are in east, north and up, and the receivers are rows of east and north from
    the epicentre. The frequencies lie below the real axis. The result holds for the duration given, since
    discrete wavenumbers repeat the source on rings around it.
    """
    if depth <= layer.thickness:
        raise ValueError("the source must lie in the half-space")
    distance, azimuth = np.hypot(*receivers.T), np.arctan2(receivers[:, 1], receivers[:, 0])
    # Far more than keeps the rings' waves away, as the sum's error near k = 0 falls only with the square.
    spacing = 2 * np.pi / (8 * (distance.max() + max(layer.vp, rock.vp) * duration))

    def largest_wavenumber(frequency: float) -> float:
        """Beyond it, waves fade by over exp(-16) between the source and the layer."""
        return float(np.hypot(frequency / rock.vs, 16 / (depth - layer.thickness)))

    k = np.arange(spacing, largest_wavenumber(omega.real.max()), spacing)

    # With Bessel functions as weights, seven directions give the integral over all directions exactly.
    bessel = 1j**ORDERS * jv(ORDERS, np.multiply.outer(k, distance)[:, :, None])
    weights = np.zeros((len(k), 3, 6, len(receivers), 3), complex)
    for angle in 2 * np.pi * ORDERS / len(ORDERS):
        cos, sin = np.cos(angle), np.sin(angle)
        axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, -1]])
        share = (bessel * np.exp(1j * np.outer(azimuth - angle, ORDERS))).mean(axis=2)
        weights += np.einsum("k,kj,kr,ac->kajrc", k * spacing / (2 * np.pi), jumps(rock, moment, axes, k),
                             share, axes)

    result = []
    for frequency in omega:
        used = k[k < largest_wavenumber(frequency.real)]
        response = np.zeros((len(used), 3, 6), complex)
        response[:, ::2, :4] = surface_response(p_sv_waves, layer, rock, depth, frequency, used)
        response[:, 1:2, 4:] = surface_response(sh_waves, layer, rock, depth, frequency, used)
        result.append(np.tensordot(response, weights[:len(used)], 3))
    return np.array(result)
