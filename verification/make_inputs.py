"""Writes the pulses and the rasters in verification/inputs: python3 -m verification.make_inputs."""

from pathlib import Path
from typing import Callable

import numpy as np

from .folders import INPUTS
from .series import Series, ricker

ROUND_VALLEY_RADIUS = 30.0

# Peak acceleration in m/s2, peak frequency in Hz and the time of the peak in s.
PULSES = {"east": (2.0, 3.0, 0.5), "north": (-1.5, 2.5, 0.6), "up": (1.0, 3.5, 0.45)}


def write_pulses(file: Path) -> None:
    time = 0.0025 * np.arange(481)
    columns = [peak * ricker(time - delay, frequency) for peak, frequency, delay in PULSES.values()]
    np.savetxt(file, np.column_stack([time, *columns]).round(6) + 0.0, fmt="%.7g", delimiter=",", comments="",
               header=",".join(["time (s)", *(f"{name} (m/s2)" for name in PULSES)]))


def write_section(file: Path, half_width: float, elevation: Callable[[Series], Series]) -> None:
    """An Esri ASCII raster whose rows are alike, centred on the origin."""
    pixel = 0.25
    east = np.arange(-half_width, half_width + pixel / 2, pixel)
    header = f"ncols {len(east)}\nnrows 3\nxllcenter {east[0]}\nyllcenter {-pixel}\ncellsize {pixel}"
    np.savetxt(file, np.tile(elevation(east).round(4) + 0.0, (3, 1)), fmt="%g", comments="", header=header)


def half_circle(east: Series) -> Series:
    return np.asarray(-np.sqrt(np.maximum(ROUND_VALLEY_RADIUS**2 - east**2, 0)))


def cosine_trough(east: Series) -> Series:
    """10 m deep in the middle, and 3 m deep from 20 m outwards."""
    return np.asarray(-3 - 7 * np.cos(np.pi / 2 * np.minimum(np.abs(east) / 20, 1)) ** 2)


def main(folder: Path = INPUTS) -> None:
    write_pulses(folder / "ricker.csv")
    write_section(folder / "round_valley.asc", 150, half_circle)
    write_section(folder / "yielding_valley.asc", 24, cosine_trough)


if __name__ == "__main__":
    main()
