"""Recorded earthquakes against independent solutions, which are kept outside the repository."""

import sys

import pytest

from harness import BIN, SHARED, Results, execute, launch

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason=f"there is no {SHARED}")


def check(name, ranks, options=()):
    checker, folder = SHARED / "tools" / "check_case.py", SHARED / "cases" / name
    process = execute([sys.executable, checker, "--bin", BIN, "--ranks", str(ranks), *options, folder])
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("name, setting", [
    ("flat_linear", None), ("column_nonlinear", None), ("rotated_nonlinear", None),
    ("flat_linear", "Discretization/Element=hexahedron"),
    ("flat_linear", "Discretization/Element=discontinuous hexahedron"),
    ("column_nonlinear", "Discretization/Element=hexahedron"),
    ("flat_linear", "Solver/Method=direct")])
def test_case_meets_its_reference_on_two_ranks(name, setting):
    check(name, 2, ["--set", setting] if setting else [])


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("name", ["basin", "deepsoil_damped", "damping_curves", "round_valley", "boring_log"])
def test_site_meets_its_reference(name, ranks):
    check(name, ranks)


@pytest.mark.parametrize("name, ranks", [("column_nonlinear", 1), ("rotated_nonlinear", 2),
                                         ("round_valley", 3),
                                         ("deepsoil_damped", 1), ("damping_curves", 1)])
def test_explicit_steps_meet_the_reference(name, ranks):
    check(name, ranks, ["--set", "Discretization/Integrator=explicit"])


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("name", ["flat_linear", "column_nonlinear"])
def test_code_for_the_gpu_meets_the_reference(name, ranks):
    check(name, ranks, ["--set", "Solver/Device=gpu on host"])


@pytest.mark.parametrize("element, ranks", [("tetrahedron", 1), ("hexahedron", 2)])
def test_slope_has_its_factor_of_safety(element, ranks):
    check("slope", ranks,
          ["--set", f"Discretization/Element={element}", "--set", "Discretization/End time=0.1"])


def test_tetrahedra_follow_the_damping_curves():
    check("damping_curves", 1, ["--set", "Discretization/Element=tetrahedron"])


@pytest.mark.parametrize("settings", [[], ["Cell size=", "Time step=", "Element=tetrahedron"],
                                      ["Cell size=", "Time step="],
                                      ["Cell size=", "Time step=", "Element=hexahedron"]])
def test_peak_acceleration_of_the_yielding_column_is_the_converged_one(tmp_path, settings):
    process = launch([SHARED / "cases" / "column_nonlinear" / "case.prm", "--set=Output/Report=false",
                      *(f"--set=Discretization/{setting}" for setting in settings)], tmp_path)
    assert process.returncode == 0, process.stderr
    summary = Results(tmp_path / "output", process).summary
    assert summary["receivers"]["top"]["pga"] == pytest.approx(5.31, rel=0.05)


def test_benchmark_takes_its_first_steps(tmp_path):
    settings = ["Discretization/End time=0.015", "Output/Snapshot every=0", "Output/Report=false",
                "Ground/Base margin=0"]
    process = launch([SHARED / "cases" / "two_layer" / "case.prm", *(f"--set={s}" for s in settings)],
                     tmp_path, ranks=2)
    assert process.returncode == 0, process.stderr
    summary = Results(tmp_path / "output", process).summary
    assert [summary["steps"], summary["solver"]["step_cuts"]] == [3, 0]
    assert sum(layer["volume"] for layer in summary["layers"]) == pytest.approx(60 * 64 * 20)
