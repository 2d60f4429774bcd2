"""For each problem, pairs the components of a run's receivers with their reference velocities."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Iterator

import numpy as np
from scipy.interpolate import CubicSpline

from .exact import flat_layers, lamb, round_valley, wavenumber
from .folders import INPUTS, OPENSEES, SOURCES
from .make_inputs import ROUND_VALLEY_RADIUS
from .run import Receiver, Results
from .series import Series, Spectrum, Transfer, respond
from .tables import read_columns, read_layers

AXES = {"x": "east", "y": "north", "z": "up"}


@dataclass(frozen=True)
class Trace:
    """Jiban's velocity and acceleration at the run's times, and the reference's velocity at any time."""

    name: str
    velocity: Series
    acceleration: Series
    reference: CubicSpline


def along_axis(name: str, receiver: Receiver, axis: str, reference: CubicSpline) -> Trace:
    columns = receiver.columns
    return Trace(f"{name} {AXES[axis]}", columns[f"v{axis}"], columns[f"a{axis}"], reference)


def under_record(record: dict[str, Series], axis: str, transfer: Transfer, end: float) -> CubicSpline:
    """The velocity for a record of accelerations."""
    time = record["time"]
    step, count = time[1], 4 * round(max(end, time[-1]) / time[1])
    # The records hold nothing above 25 Hz.
    velocity = respond(lambda omega: (transfer(omega) / (1j * omega))[:, None], record[AXES[axis]][:, None],
                       step, count, 25)
    return CubicSpline(step * np.arange(count), velocity[:, 0])


def layers(table: str, record_file: Path, rigid_base: bool, results: Results) -> Iterator[Trace]:
    ground, record = read_layers(INPUTS / table), read_columns(record_file)
    for name, receiver in results.receivers.items():
        for axis in AXES:
            transfer = partial(flat_layers.transfer, ground, depth=receiver.depth, vertical=axis == "z",
                               rigid_base=rigid_base, constant_q_at=1)
            yield along_axis(name, receiver, axis, under_record(record, axis, transfer, results.time[-1]))


def half_round_valley(results: Results) -> Iterator[Trace]:
    soil, rock = read_layers(INPUTS / "round_valley.csv")
    record = read_columns(INPUTS / "ricker.csv")
    for name, receiver in results.receivers.items():
        def transfer(omega: Spectrum) -> Spectrum:
            # Jiban's time zero refers to the depth of the valley's floor, and the series' to the surface.
            delay = np.exp(-1j * omega * ROUND_VALLEY_RADIUS / rock.vs)
            ratio = round_valley.transfer(soil, rock, ROUND_VALLEY_RADIUS, omega, receiver.east)
            return np.asarray(delay * ratio)

        yield along_axis(name, receiver, "y", under_record(record, "y", transfer, results.time[-1]))


def lambs_problem(results: Results) -> Iterator[Trace]:
    rock = read_layers(SOURCES / "lamb_layers.csv")[0]
    source = read_columns(SOURCES / "lamb_source.csv")

    def force(time: Series) -> Series:
        """The time function of lamb.prm."""
        s = np.clip(time / source["duration"], 0, 1)
        return np.asarray(source["fz"] * 51480 * (s * (1 - s)) ** 7)

    time = np.linspace(0, results.time[-1], 2000)
    for name, receiver in results.receivers.items():
        up = lamb.vertical_displacement(rock, np.hypot(receiver.east, receiver.north), force, time)
        yield along_axis(name, receiver, "z", CubicSpline(time, up).derivative())


@cache
def loh1_velocity(places: tuple[tuple[float, float], ...], end: float) -> tuple[Series, Series]:
    """The times, and the velocity as [time, receiver, component]."""
    layer, *_, rock = read_layers(SOURCES / "loh1_layers.csv")
    source = {name: column[0] for name, column in read_columns(SOURCES / "loh1_source.csv").items()}
    moment = source["mxy"] * np.array([[0., 1, 0], [1, 0, 0], [0, 0, 0]])
    # The moment rate of the time function `gaussian`, whose spectrum is cut where it falls to exp(-12.5).
    deviation = source["duration"] / 12
    step, highest_frequency = deviation / 12, 5 / (2 * np.pi * deviation)
    time = np.arange(0, 2 * end, step)
    rate = np.exp(-(time / deviation - 6) ** 2 / 2) / (deviation * np.sqrt(2 * np.pi))

    def transfer(omega: Spectrum) -> Spectrum:
        return wavenumber.transfer(layer, rock, source["depth"], moment, np.array(places), omega,
                                   end).reshape(len(omega), -1)

    velocity = respond(transfer, rate[:, None], step, len(time), highest_frequency)
    return time, velocity.reshape(len(time), -1, 3)


def loh1(results: Results) -> Iterator[Trace]:
    places = tuple((receiver.east, receiver.north) for receiver in results.receivers.values())
    time, velocity = loh1_velocity(places, float(results.time[-1]))
    for index, (name, receiver) in enumerate(results.receivers.items()):
        cos, sin = np.array(places[index]) / np.hypot(*places[index])
        directions = {"radial": [cos, sin, 0], "transverse": [-sin, cos, 0], "up": [0, 0, 1]}
        v, a = (np.column_stack([receiver.columns[kind + axis] for axis in AXES]) for kind in "va")
        for label, direction in directions.items():
            yield Trace(f"{name} {label}", v @ direction, a @ direction,
                        CubicSpline(time, velocity[:, index] @ direction))


def opensees(file: str, results: Results) -> Iterator[Trace]:
    """The stored velocities have headings such as centre_x."""
    columns = read_columns(OPENSEES / file)
    time = columns.pop("time")
    for heading, velocity in columns.items():
        name, axis = heading.rsplit("_", 1)
        yield along_axis(name, results.receivers[name], axis, CubicSpline(time, velocity))
