"""Explicit steps against implicit ones, and the automatic choice between them."""

import re

import numpy as np
import pytest

from district import City, box, column
from ground import EXPLICIT, IMPLICIT, NO_RECORD, TETRAHEDRA, write_raster
from harness import RAYLEIGH, ROCK, YIELDING, error_message, misfit

BLOCK = {"Ground/Size": "4, 4", "Discretization/Cell size": 1, "Discretization/End time": 0.5,
         "Output/Receivers": "top: 1, 0.5, 0; deep: 3, 2, 3"}
HEXAHEDRA = {"Discretization/Element": "hexahedron", "Discretization/Cell size": 2}
SATURATED = [("silt", 4, 150, 1500, *YIELDING[0][4:]), *YIELDING[1:]]


@pytest.mark.parametrize("layers, model, ranks", [
    (YIELDING, {}, 2), (SATURATED, {"Ground/Sides": "periodic", "Input motion/Kind": "within"}, 3),
    (YIELDING, {"Ground/Sides": "absorbing", **RAYLEIGH}, 1), (YIELDING, {"Ground/Size": "0, 0"}, 1),
    (SATURATED, {**HEXAHEDRA, "Discretization/Degree": 4}, 2),
    (YIELDING, {**HEXAHEDRA, "Discretization/Degree": 3, "Ground/Size": "4, 0"}, 3)])
def test_explicit_steps_agree_with_implicit_ones(case, layers, model, ranks):
    case.write_layers(layers)
    case.settings |= BLOCK | model
    ours, theirs = case.run(EXPLICIT, ranks=ranks), case.run(IMPLICIT)
    assert [ours.summary["integrator"], theirs.summary["integrator"]] == ["explicit", "implicit"]
    for name in ["top", "deep"]:
        assert misfit(ours[name].velocity, theirs[name].velocity) < 0.04, name
    assert ours.summary["layers"][0]["peak_strain"] == pytest.approx(
        theirs.summary["layers"][0]["peak_strain"], rel=0.1)


@pytest.mark.parametrize("model", [{}, HEXAHEDRA])
def test_ranks_threads_and_a_resume_change_nothing(case, model):
    case.write_layers(SATURATED)
    settings = {**BLOCK, **model, **EXPLICIT}
    alone = case.run(settings)
    assert misfit(case.run({**settings, "Solver/Threads": 2})["top"].motion, alone["top"].motion) < 1e-3
    settings["Output/Directory"] = "halves"
    case.run({**settings, "Discretization/End time": 0.25}, ranks=3)
    resumed = case.run({**settings, "Discretization/Integrator": None}, ["--resume"], ranks=2)
    assert resumed.summary["resumed_at"] == pytest.approx(0.25)
    assert misfit(resumed["top"].motion, alone["top"].motion) < 1e-3


def test_graded_hexahedra_under_a_basin_agree_with_tetrahedra_on_any_ranks(case):
    write_raster(case.folder / "fill.asc",
                 lambda x, y: 2 - 10 * np.exp(-((x - 40) ** 2 + (y - 36) ** 2) / 15**2), (96, 80))
    case.write_layers([("fill", "fill.asc", 200, 450, 1800, 0.02), ("marl", -16, 700, 1400, 2100, 0), ROCK],
                      "name,bottom,vs,vp,density,damping")
    case.settings |= {"Ground/Size": "96, 80", "Output/Receivers": "top: 40, 36, 0"}
    graded = {**EXPLICIT, "Discretization/Element": "hexahedron"}
    alone, shared = (case.run(graded, ranks=ranks) for ranks in (1, 3))
    assert misfit(shared["top"].motion, alone["top"].motion) < 1e-3
    assert misfit(alone["top"].velocity, case.run(ranks=2)["top"].velocity) < 0.06
    even = re.search(r"Estimate +(\d+) cells", case.launch({**graded, **IMPLICIT}, ["--check"]).stdout)
    assert alone.summary["cells"] < 0.6 * int(even.group(1))


def test_stress_in_a_cell_of_two_layers_is_that_of_the_layer_at_the_receiver(case):
    write_raster(case.folder / "fill.asc", lambda x, y: -8 + 0.195 * x, (40, 1))
    case.write_layers([("fill", "fill.asc", 200, 450, 1800, 0), ("marl", -16, 700, 1400, 2100, 0), ROCK],
                      "name,bottom,vs,vp,density,damping")
    results = case.run({**EXPLICIT, "Discretization/Element": "hexahedron", "Discretization/Degree": 4,
                        "Ground/Size": "40, 0", "Output/Receivers": "fill: 35, 0, 0.3; marl: 35, 0, 1.6"})
    for name, modulus in [("fill", 1800 * 200**2), ("marl", 2100 * 700**2)]:
        table = results.table(f"stress_strain/{name}.csv")
        assert table["stress_xz"] == pytest.approx(modulus * table["strain_xz"], rel=1e-3, abs=1e-6)


def test_sources_radiate_alike(case):
    (case.folder / "source.csv").write_text(
        "east,north,depth,onset,duration,fx,fy,fz\n2,2,3,0,0.2,1e4,2e4,3e4\n")
    settings = {**BLOCK, "Source/Table": "source.csv", "Ground/Sides": "absorbing", **NO_RECORD,
                "Ground/Absorbing layers": "false"}
    ours = case.run({**settings, **EXPLICIT}, ranks=2)
    assert misfit(ours["top"].velocity, case.run(settings)["top"].velocity) < 0.02


@pytest.mark.parametrize("coupling, ranks", [("two way", 1), ("two way", 3), ("one way", 2)])
def test_buildings_answer_alike(tmp_path, coupling, ranks):
    city = City(tmp_path)
    city.write_features([(box(1008, 2008, 24, 14), {"height": 90}), (box(1012, 2026, 8, 8), {"height": 7})])
    # These cells do not resolve the ground at the edge of a footprint.
    settings = {"Buildings/Coupling": coupling, "Discretization/Element": "hexahedron",
                "Discretization/Degree": 4, "Discretization/End time": 1, "Discretization/Time step": 0.0025,
                "Output/Receivers": "apart: 1035, 2030, 0"}
    ours, theirs = city.run(settings | EXPLICIT, ranks=ranks), city.run(settings | IMPLICIT, ranks=2)
    assert misfit(ours["apart"].velocity, theirs["apart"].velocity) < 0.02
    for name in ["drift", "base_shear"]:
        assert column(ours, name) == pytest.approx(column(theirs, name), rel=0.04)


@pytest.mark.parametrize("layers, settings, choice", [
    (YIELDING, TETRAHEDRA, "explicit on P2, for about"), (None, {}, "explicit on Q"),
    (None, {"Discretization/Degree": 2}, "implicit on P2, as the consistent mass"),
    (None, {"Discretization/Element": "hexahedron"}, "explicit on Q2"), (None, IMPLICIT, "implicit on P2"),
    (YIELDING, {"Discretization/Cell size": 2}, "implicit on P2, as the consistent mass"),
    (YIELDING, {**TETRAHEDRA, "Discretization/Time step": 0.001}, "implicit on P2, as the consistent mass"),
    (YIELDING, {"Ground/Size": "0, 0"}, "implicit on P2, as a column"),
    (YIELDING, {"Solver/Method": "multigrid"}, "implicit on P2, for the given"),
    ([("slab", 0.002, 2000, 4000, 2400, 0.02, "", ""), *YIELDING], {},
     "implicit on P2, as the cells are too stiff")])
def test_the_automatic_choice_is_explained(case, layers, settings, choice):
    if layers:
        case.write_layers(layers)
    process = case.launch({"Ground/Size": "40, 40", **settings}, ["--check"])
    assert f"Scheme    {choice}" in process.stdout and "Time      roughly" in process.stdout


def test_the_automatic_element_is_as_accurate_as_tetrahedra_and_is_kept(case):
    case.write_layers(YIELDING)
    settings = {"Ground/Size": "16, 16", "Output/Receivers": "top: 5, 7, 0", "Output/Directory": "halves"}
    case.run({**settings, "Discretization/End time": 0.3})
    ours = case.run(settings, ["--resume"], ranks=2)
    assert ours.summary["element"].startswith("Q")
    fine = case.run({"Discretization/Cell size": 0.25, "Discretization/Time step": 0.0005})
    exact = fine["top"].velocity[::10]
    theirs = case.run({**settings, **IMPLICIT, "Output/Directory": "implicit"}, ranks=2)
    errors = [np.linalg.norm(results["top"].velocity - exact) for results in (ours, theirs)]
    assert errors[0] < 1.25 * errors[1]


def test_a_solver_that_is_chosen_on_resuming_is_idle(case):
    case.write_layers(YIELDING)
    settings = {"Ground/Size": "4, 4", "Output/Directory": "halves"}
    case.run({**settings, **TETRAHEDRA, "Discretization/End time": 0.3})
    resumed = case.run({**settings, "Solver/Method": "direct"}, ["--resume"])
    assert resumed.summary["integrator"] == "explicit"
    assert "no effect, as the steps are explicit" in resumed.log


def test_discontinuous_hexahedra_are_refused(case):
    process = case.launch({**EXPLICIT, "Discretization/Element": "discontinuous hexahedron"})
    assert "Discretization/Integrator" in error_message(process, 2)
    assert not case.output.exists()
