"""The estimate of --check against the peak, and what must not grow faster than the model."""

import re

import numpy as np
import pytest

import exact
from district import City
from ground import NO_RECORD
from harness import ROCK, YIELDING, misfit
from job import Job

DG = {"Discretization/Element": "discontinuous hexahedron"}
ONE_STEP = {"Discretization/End time": 0.005, "Output/Checkpoint every": 0}


def assert_estimate_holds(results):
    number, unit = re.search(r"and ([\d.]+) (.B) of memory", results.log).groups()
    ratio = float(number) * {"MB": 1e6, "GB": 1e9}[unit] / results.summary["peak_memory_bytes"]
    print("estimate over peak:", ratio)
    assert 1 <= ratio <= 1.5


def many_layers(count):
    return [(f"l{k}", 40 / count, 200 + 200 * k / count, 1000, 1800, 0.01 + 0.04 * k / count)
            for k in range(count)] + [ROCK]


def test_discontinuous_layers(case):
    case.write_layers(many_layers(100))
    results = case.run({**ONE_STEP, **DG, "Ground/Size": "12, 12"})
    assert_estimate_holds(results)
    assert results.summary["peak_memory_bytes"] < 4e8


@pytest.mark.parametrize("size, ranks", [("0, 0", 1), ("3, 3", 2)])
def test_discontinuous_layers_that_share_their_memories_keep_their_own_damping(case, size, ranks):
    layers = [(*row[:5], 0.02 + 0.08 * (k % 2) + 0.002 * k) for k, row in enumerate(many_layers(12)[:-1])]
    layers.append(ROCK)
    case.write_layers(layers)
    trace = case.run({**DG, "Ground/Size": size, "Discretization/Time step": 0.002}, ranks=ranks)["top"]
    assert misfit(trace.acceleration, exact.acceleration(layers, trace.time, constant_q_at=1)) < 0.02


def test_factors(case):
    case.write_layers([("soil", 30, 300, 700, 1800, 0.02), ROCK])
    assert_estimate_holds(case.run({**ONE_STEP, "Ground/Size": "84, 84", "Solver/Method": "direct"}))


def test_sources(case):
    rows = [f"{30 + k % 50},{50},{20 + k // 50},0,0.2,90,90,0,1e6" for k in range(2500)]
    (case.folder / "fault.csv").write_text(
        "\n".join(["east,north,depth,onset,duration,strike,dip,rake,moment", *rows]))
    case.write_layers([("crust", 100, 500, 900, 2000, 0.005), ROCK])
    assert_estimate_holds(case.run({**ONE_STEP, **NO_RECORD, "Ground/Size": "110, 100",
                                    "Source/Table": "fault.csv"}))


def test_buildings(tmp_path):
    city = City(tmp_path)
    corners = [(1000 + 15 * (k % 100), 2000 + 15 * (k // 100)) for k in range(10000)]
    (tmp_path / "plots.csv").write_text("id,height,wkt\n" + "".join(
        f'b{k},{6 + k % 34},"POLYGON (({x} {y},{x + 10} {y},{x + 10} {y + 10},{x} {y + 10},{x} {y}))"\n'
        for k, (x, y) in enumerate(corners)))
    city.write_layers([("soil", 60, 600, 1500, 2000, 0.01), ROCK])
    assert_estimate_holds(city.run({**ONE_STEP, "Buildings/Footprints": "plots.csv",
                                    "Ground/Size": "1500, 1500", "Discretization/Cell size": 80,
                                    "Output/Snapshot every": 0.01}))


def test_long_record(case):
    case.write_record(0.01 * np.sin(np.outer(np.arange(400_000), [0.05, 0.06, 0.07])))
    assert_estimate_holds(case.run(ONE_STEP))


def test_list_of_snapshots_is_not_written_anew_for_each(case):
    case.write_layers(YIELDING)
    listing = case.output / "solution.pvd"
    with Job(case, {"Output/Snapshot every": 0.005, "Discretization/End time": 10}) as job:
        job.wait_until(lambda: listing.exists() and listing.stat().st_size > 1000)
        # A mark in what is already listed survives only if the list grows in place.
        with listing.open("r+b") as file:
            file.seek(listing.read_bytes().index(b"Jiban"))
            file.write(b"Marks")
        assert job.result().returncode == 0
    text = listing.read_text()
    assert "Marks" in text and text.count("<DataSet ") == 2001 and text.count("</VTKFile>") == 1


def test_low_rank_factors_go_to_the_out_of_core_directory(case):
    (case.folder / "factors").mkdir()
    with Job(case, {"Ground/Size": "40, 40", "Solver/Method": "direct", "Solver/Low-rank threshold": 1e-10,
                    "Solver/Out-of-core directory": "factors", "Discretization/End time": 100}) as job:
        job.wait_until((case.output / "parameters.prm").exists)
        assert sum(path.stat().st_size for path in (case.folder / "factors").iterdir()) > 1e7
