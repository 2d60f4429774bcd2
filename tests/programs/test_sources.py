"""Point forces and faults against the closed forms of Stokes and of Pekeris."""

import numpy as np
import pytest

from ground import NO_RECORD
from harness import BIN, ROOT, error_message, execute, misfit
from verification import references
from verification.run import read_results
from verification.series import l2_error

VS, VP, DENSITY, DURATION = 1000, 1800, 2000, 1.2


def history(time):
    s = np.clip(time / DURATION, 0, 1)
    return s - np.sin(2 * np.pi * s) / (2 * np.pi)


def stokes(offset, time):
    """Displacements in a full space from unit forces with that history, as [time, component, force]."""
    r = np.linalg.norm(offset)
    along, unit = np.outer(offset, offset) / r ** 2, np.eye(3)
    delays = np.linspace(r / VP, r / VS, 400)
    near = np.trapz(delays * history(time[:, None] - delays), delays)
    terms = [(near / r ** 3, 3 * along - unit), (history(time - r / VP) / (VP ** 2 * r), along),
             (history(time - r / VS) / (VS ** 2 * r), unit - along)]
    return sum(np.multiply.outer(series, pattern) for series, pattern in terms) / (4 * np.pi * DENSITY)


@pytest.fixture
def deep(case):
    """A block from whose boundaries nothing returns to the receiver during the run."""
    case.write_layers([("rock", 4000, VS, VP, DENSITY, 0), ("rock", "", VS, VP, DENSITY, "")])
    case.settings |= NO_RECORD | {
        "Ground/Size": "4000, 4000", "Ground/Sides": "absorbing", "Source/Table": "sources.csv",
        "Discretization/Cell size": 250, "Discretization/Time step": 0.03, "Discretization/End time": 1.9,
        "Output/Receivers": "near: 2400, 2330, 1700"}
    return case


@pytest.mark.parametrize("element, ranks", [("tetrahedron", 2), ("hexahedron", 1)])
def test_a_fault_and_a_force_radiate_as_in_a_full_space(deep, element, ranks):
    (deep.folder / "sources.csv").write_text(
        "east,north,depth,onset,duration,strike,dip,rake,moment,fx,fz\n"
        f"1700,1750,2200,0,{DURATION},0,45,90,1e15,,\n1667,2000,2000,0.1,{DURATION},,,,,2e11,-1e11\n")
    trace = deep.run({"Discretization/Element": element}, ranks=ranks)["near"]

    # A thrust that strikes north shortens the ground along x and thickens it along z.
    moment, offset = 1e15 * np.diag([-1, 0, 1]), np.array([700., 580, 500])
    exact = sum(-(stokes(offset + d, trace.time) - stokes(offset - d, trace.time)) / 2 @ moment[:, k]
                for k, d in enumerate(np.eye(3)))
    exact += stokes(np.array([733., 330, 300]), trace.time - 0.1) @ [2e11, 0, -1e11]
    assert misfit(trace.displacement, exact) < 0.05


def test_a_rupture_file_and_an_elevation_give_the_source_of_a_plain_table(deep):
    # On the central meridian of its zone, 500 km east and 0 km north is 3 degrees east on the equator.
    deep.settings |= {"Ground/Projection": "EPSG:32631", "Ground/Origin": "498300, -1750",
                      "Discretization/Cell size": 500, "Output/Receivers": "near: 500700, 580, 1700"}
    table = deep.folder / "sources.csv"
    table.write_text("east,north,depth,onset,duration,strike,dip,rake,moment\n"
                     "500000,0,2200,0.1,1.2,30,45,90,1e15\n")
    expected = deep.run({"Source/Time function": "triangle"})["near"].displacement

    table.write_text("lon,lat,z (km),onset,duration,strike,dip,rake,moment\n3,0,-2.2,0.1,1.2,30,45,90,1e15\n")
    assert misfit(deep.run({"Source/Time function": "triangle"})["near"].displacement, expected) < 1e-4

    # The model's rigidity of 2e9 Pa, 1 km2 and 0.5 m. The file's triangle outranks the default shape.
    table.write_text("1.0\nPOINTS 1\n3 0 2.2 30 45 1e10 0.1 0.6\n90 50 3 0 0 0 0\n0 83.333 0\n")
    assert misfit(deep.run()["near"].displacement, expected) < 1e-4


@pytest.mark.parametrize("depth, changes, words", [
    (4500, {}, "line 2"), (100, {"Ground/Size": "4000, 0"}, "section"),
    (100, {"Source/Time function": "sin(x)"}, "Time function")])
def test_bad_sources_are_refused(deep, depth, changes, words):
    (deep.folder / "sources.csv").write_text(
        f"east,north,depth,onset,duration,fz\n2000,2000,{depth},0,1,1e9\n")
    assert words in error_message(deep.launch(changes), 2)


def test_lambs_problem_on_a_small_mesh(tmp_path):
    run = execute([BIN / "ground_amplification", ROOT / "parameter_files" / "verification" / "lamb.prm",
                   "--set", "Ground/Origin=-2600, -2800", "--set", "Ground/Size=6000, 5600",
                   "--set", "Discretization/Cell size=200", "--set", "Discretization/Time step=0.04",
                   "--set", "Discretization/End time=3.6",
                   "--set", "Output/Directory=out", "--set", "Output/Report=false"], tmp_path)
    assert run.returncode == 0, run.stderr
    results = read_results(tmp_path / "out")
    trace, = references.lambs_problem(results)
    displacement = trace.reference.antiderivative()(results.time)
    assert l2_error(results.receivers["r1km"].columns["uz"], displacement) < 0.03
