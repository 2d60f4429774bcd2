"""discretization_comparison: every method converges at its order, and the tables say what ran."""

import csv
import json
import math

import pytest

import harness

METHODS = ["continuous", "discontinuous", "tetrahedra", "sparse matrix", "static condensation", "hdg"]
# Each function's derivatives enter a load, so a wrong one would stop the convergence.
FORMULAS = {"Problem/Coefficient": "2 + tanh(x - y) * cos(2*z) + atan(x*y)/4",
            "Problem/Solution": "SIN(2*x - y + 3*z) * exp(-x^2) + sqrt(2 + y) / cosh(z) - log(2 + x*z)",
            "Problem/Displacement": "sin(x + 2*y - 2*z); (2 + x)**(y + z) + tan(x/2); sinh(x*y) + cos(pi*z)"}


def launch(folder, settings, ranks=1, options=()):
    (folder / "case.prm").write_text("")
    changes = [f"--set={name}={value}" for name, value in {"Output/Report": "false", **settings}.items()]
    return harness.launch(["case.prm", *changes, *options], folder, ranks, "discretization_comparison")


def run(folder, settings, ranks=1, table="comparison.csv"):
    process = launch(folder, settings, ranks, ["--overwrite"])
    assert process.returncode == 0, process.stderr
    with open(folder / "output" / table, newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("degrees, cells, equations", [
    ("1", "8, 16", "poisson, elasticity"), ("2, 3", "4, 8", "poisson"), ("2", "4, 8", "elasticity")])
def test_rates_are_optimal_for_formulas_on_two_ranks(tmp_path, degrees, cells, equations):
    rows = run(tmp_path, {**FORMULAS, "Problem/Equations": equations, "Sweep/Degrees": degrees,
                          "Sweep/Cells per edge": cells, "Sweep/Meshes": "affine, curved"}, ranks=2)
    rated = [row for row in rows if row["rate"]]
    assert 2 * len(rated) == sum(not row["note"] for row in rows)
    assert {row["method"] for row in rated} == set(METHODS if "poisson" in equations else METHODS[:4])
    for row in rated:
        assert float(row["rate"]) == pytest.approx(int(row["degree"]) + 1, abs=0.3), row


@pytest.mark.parametrize("solver, ranks", [("amg", 1), ("direct", 3)])
def test_the_three_continuous_methods_have_one_solution(tmp_path, solver, ranks):
    rows = run(tmp_path, {**FORMULAS, "Sweep/Methods": "continuous, sparse matrix, static condensation",
                          "Sweep/Degrees": "1, 4", "Sweep/Cells per edge": 3, "Sweep/Meshes": "curved",
                          "Solver/Matrix solver": solver, "Solver/Tolerance": 1e-12}, ranks)
    for free, sparse, condensed in (rows[:3], rows[3:]):
        degree = int(free["degree"])
        assert int(condensed["unknowns"]) == (3 * degree + 1) ** 3 - 27 * (degree - 1) ** 3
        for row in (sparse, condensed):
            assert float(row["error"]) == pytest.approx(float(free["error"]), rel=0, abs=1e-10)


def test_every_method_reproduces_a_polynomial_of_its_degree(tmp_path):
    rows = run(tmp_path, {"Problem/Solution": "1 + x^2 - 3*y*z + z", "Problem/Coefficient": 3,
                          "Sweep/Degrees": "2, 8", "Sweep/Cells per edge": "1, 2", "Solver/Tolerance": 1e-12})
    errors = [float(row["error"]) for row in rows if not row["note"]]
    assert len(errors) == 22 and max(errors) < 1e-9


def test_float_is_as_good_until_its_digits_end(tmp_path):
    rows = run(tmp_path, {"Sweep/Methods": "continuous", "Sweep/Degrees": "2, 8", "Sweep/Cells per edge": 4,
                          "Sweep/Precisions": "float, double"})
    low, low_float, high, high_float = (float(row["error"]) for row in rows)
    assert low_float == pytest.approx(low, rel=1e-3)
    assert 10 * high < high_float < 1e-4


def test_float_stores_less_of_a_curved_mesh(tmp_path):
    wide, narrow = run(tmp_path, {"Sweep/Methods": "continuous", "Sweep/Degrees": 2,
                                  "Sweep/Cells per edge": 4,
                                  "Sweep/Meshes": "curved", "Sweep/Precisions": "float, double"})
    assert float(narrow["bytes_per_unknown"]) < 0.7 * float(wide["bytes_per_unknown"])


def test_what_cannot_run_is_skipped_with_its_reason(tmp_path):
    rows = run(tmp_path, {"Problem/Equations": "Poisson; Elasticity", "Sweep/Degrees": "1, 3",
                          "Sweep/Cells per edge": "2, 400", "Sweep/Meshes": "affine, curved",
                          "Sweep/Precisions": "double, float", "Sweep/Most unknowns": 2e9,
                          "Sweep/Most matrix entries": 1e13})
    assert len(rows) == 2 * 6 * 2 * 2 * 2 * 2
    assert all(bool(row["note"]) != bool(row["error"]) for row in rows)
    assert all(row["note"] for row in rows if row["cells_per_edge"] == "400")
    notes = " ".join(row["note"] for row in rows)
    for reason in ["stop at degree 2", "straight-sided", "only Poisson", "only in double", "fit in memory"]:
        assert reason in notes
    for row in rows:
        if not row["note"]:
            components = 1 if row["equation"] == "poisson" else 3
            assert int(row["equivalent_unknowns"]) == components * (2 * int(row["degree"])) ** 3
            assert min(float(row[name]) for name in ["throughput", "setup_seconds", "solve_seconds"]) > 0


def test_a_coefficient_may_jump(tmp_path):
    rows = run(tmp_path, {"Problem/Equations": "poisson, elasticity", "Problem/Contrast": 1000,
                          "Sweep/Degrees": 2,
                          "Problem/Solution": "sin(2*x - y + z)",
                          "Problem/Displacement": "sin(x + z); cos(2*y); x*y*z^2",
                          "Sweep/Cells per edge": "4, 8"}, ranks=2)
    rates = [float(row["rate"]) for row in rows if row["rate"]]
    assert len(rates) == 10 and min(rates) > 2.7


def test_explicit_waves_converge(tmp_path):
    rows = run(tmp_path, {"Sweep/Methods": "", "Waves/Degrees": 2, "Waves/Nodes per wavelength": "4, 8",
                          "Waves/Methods": "tetrahedra, continuous, discontinuous"}, 2, "waves.csv")
    assert len(rows) == 6
    for coarse, fine in zip(rows[::2], rows[1::2]):
        assert float(fine["error"]) < min(0.12, float(coarse["error"]) / 3.5), fine


def test_waves_converge_and_the_report_is_written(tmp_path):
    rows = run(tmp_path, {"Sweep/Degrees": 2, "Sweep/Cells per edge": "2, 4", "Waves/Degrees": 2,
                          "Waves/Methods": "tetrahedra, continuous, discontinuous",
                          "Waves/Nodes per wavelength": "4, 8", "Waves/Integrator": "implicit",
                          "Output/Report": "true"}, 2, "waves.csv")
    assert [row["method"] for row in rows[::2]] == METHODS[:3]
    for coarse, fine in zip(rows[::2], rows[1::2]):
        assert math.log2(float(coarse["error"]) / float(fine["error"])) > 2.7, fine
    assert json.loads((tmp_path / "output" / "summary.json").read_text())["warnings"] == []
    report = (tmp_path / "output" / "report.html").read_text(encoding="utf-8")
    assert "Cheapest" in report and ("<svg" in report or "<img" in report)
    assert "--overwrite" in launch(tmp_path, {}).stderr


@pytest.mark.parametrize("name, value, cause", [
    ("Problem/Solution", "sin(x", "closing bracket"), ("Problem/Solution", "2x", "operator"),
    ("Problem/Solution", "0,5*x", "decimal point"), ("Problem/Solution", "t", "one of x, y, z"),
    ("Problem/Solution", "0", "zero"), ("Problem/Solution", "1/x", "not finite"),
    ("Problem/Solution", "", "empty"),
    ("Problem/Solution", "(" * 5000, "limit"), ("Problem/Coefficient", "x - 0.5", "must lie between"),
    ("Problem/Displacement", "x; y", "three"), ("Sweep/Degrees", "9", "1 to 8"),
    ("Sweep/Degrees", "1 2", "commas"),
    ("Sweep/Methods", "spectral", "not a choice"), ("Waves/Methods", "hdg", "not a choice"),
    ("Sweep/Methods", "", "nothing to compare")], ids=lambda value: value[:20])
def test_bad_input_is_named(tmp_path, name, value, cause):
    process = launch(tmp_path, {name: value})
    assert process.returncode == 2 and cause in process.stderr, process.stderr
    assert not (tmp_path / "output").exists()
