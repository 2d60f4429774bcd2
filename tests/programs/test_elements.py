"""Changing only the element and the degree runs the same case."""

import numpy as np
import pytest

import exact
from ground import IMPLICIT
from harness import RAYLEIGH, ROCK, YIELDING, error_message, misfit
from viewers import cell_sizes, last_snapshot, point_values, points_of

GRADED = [("soft", 4, 100, 250, 1700, 0.03), ("firm", 8, 220, 500, 1900, 0.02),
          ("hard", 16, 450, 900, 2000, 0.01), ROCK]
PLACES = {"Output/Receivers": "centre: 4, 4, 0; edge: 8, 3, 0; corner: 0, 0, 0"}
DG = "discontinuous hexahedron"


def element(name, degree):
    return {"Discretization/Element": name, "Discretization/Degree": degree}


@pytest.mark.parametrize("name, degree, size, sides, kind, ranks", [
    ("hexahedron", 2, "8, 8", "free field", "outcrop", 2),
    ("hexahedron", 2, "8, 8", "periodic", "within", 3),
    ("hexahedron", 4, "8, 8", "free field", "within", 1),
    ("hexahedron", 3, "8, 0", "free field", "outcrop", 2),
    ("hexahedron", 7, "0, 0", "free field", "outcrop", 1), (DG, 2, "8, 8", "free field", "within", 2),
    (DG, 2, "8, 8", "periodic", "outcrop", 2), (DG, 3, "0, 0", "free field", "outcrop", 3)])
def test_layers_move_as_the_exact_solution(case, name, degree, size, sides, kind, ranks):
    case.write_layers(GRADED)
    results = case.run({**element(name, degree), **PLACES, "Ground/Size": size, "Ground/Sides": sides,
                        "Input motion/Kind": kind, "Discretization/Time step": 0.002, **RAYLEIGH},
                       ranks=ranks)
    expected = exact.acceleration(GRADED, results["centre"].time, rigid_base=kind == "within")
    for place in ["centre", "edge", "corner"]:
        assert misfit(results[place].acceleration, expected) < 0.02, place


@pytest.mark.parametrize("name, degree, cell", [("tetrahedron", 1, 0.1), ("hexahedron", 1, 0.1),
                                                ("hexahedron", 4, 1)])
def test_soil_yields_alike_on_all_continuous_elements(case, name, degree, cell):
    case.write_layers(YIELDING)
    usual = case.run({"Discretization/Cell size": 0.5})
    other = case.run({**element(name, degree), "Discretization/Cell size": cell})
    assert other.summary["layers"][0]["peak_strain"] > YIELDING[0][7]
    assert misfit(other["top"].velocity, usual["top"].velocity) < 0.005


@pytest.mark.parametrize("changes", [
    {"Solver/Method": "multigrid", "Solver/Coarse levels": "hexahedra"},
    {"Solver/Method": "multigrid", "Solver/Cycle": "multiplicative", "Solver/Coarse solver": "direct"},
    {"Solver/Method": "direct", "Solver/Low-rank threshold": 1e-4, "Solver/Out-of-core directory": "."}])
def test_solver_choices_give_one_answer(case, changes):
    case.write_layers(GRADED)
    block = {**PLACES, "Ground/Size": "8, 8", "Ground/Sides": "free", "Discretization/End time": 0.4}
    results = case.run({**block, **changes}, ranks=2)
    assert misfit(results["edge"].motion, case.run({**block, **IMPLICIT})["edge"].motion) < 1e-3
    for level in results.summary["solver"]["levels"]:
        assert level["operator"] in results.log
    if "Solver/Coarse levels" in changes:
        assert [level["operator"][:2] for level in results.summary["solver"]["levels"][:2]] == ["P2", "Q1"]


@pytest.mark.parametrize("changes, cause", [
    (element(DG, 2), "elastic only"), (element("tetrahedron", 3), "Degree"),
    (element("hexahedron", 9), "Degree"),
    ({"Solver/Method": "direct", "Solver/Out-of-core directory": "absent"}, "Out-of-core directory")])
def test_what_does_not_exist_is_refused(case, changes, cause):
    case.write_layers(YIELDING)
    assert cause in error_message(case.launch(changes, ranks=2), 2)
    assert not case.output.exists()


@pytest.mark.parametrize("name, degree", [("tetrahedron", 1), ("hexahedron", 2), (DG, 2)])
def test_snapshots_fill_the_model_and_follow_the_receiver(case, name, degree):
    case.write_layers(GRADED)
    results = case.run({**element(name, degree), **PLACES, "Ground/Size": "8, 8",
                        "Discretization/End time": 0.4, "Output/Snapshot every": 0.4}, ranks=2)
    grid = last_snapshot(results)
    volumes = cell_sizes(grid)
    assert volumes.min() > 0 and volumes.sum() == pytest.approx(8 * 8 * 28)
    at_corner = np.linalg.norm(points_of(grid), axis=1) < 1e-9
    velocity = point_values(grid, "velocity")[at_corner]
    assert velocity[0] == pytest.approx(results["corner"].velocity[-1], rel=1e-5)
