"""The 1D solver, equivalent linear soil, deconvolution and boring logs."""

import numpy as np
import pytest

import exact
from ground import EXPLICIT, HEXAHEDRA, TETRAHEDRA, write_raster
from harness import RECORD_STEP, ROCK, YIELDING, error_message, misfit, pulses
from log import LOG, SIDEWAYS, WET, write_log

DAMPED = [("silt", 5, 150, 400, 1700, 0.03), ("marl", 9, 320, 900, 1900, 0.01), ROCK]
EQUIVALENT = {"Soil/Method": "equivalent linear"}
DEEP = {"Output/Receivers": "top: 0, 0, 0; deep: 0, 0, 7"}


@pytest.mark.parametrize("kind", ["outcrop", "within"])
@pytest.mark.parametrize("method, limit", [("nonlinear", 0.01), ("equivalent linear", 0.003)])
def test_linear_soil_gives_the_exact_transfer_function(column, method, limit, kind):
    column.write_layers(DAMPED)
    results = column.run({**DEEP, "Soil/Method": method, "Input motion/Kind": kind,
                          "Damping/Band": "0.02, 200",
                          "Discretization/End time": 1.5})
    assert results.summary["element"] == "1D"
    for name, depth in [("top", 0), ("deep", 7)]:
        trace = results[name]
        reference = exact.acceleration(DAMPED, trace.time, depth, kind == "within", constant_q_at=1)
        assert misfit(trace.acceleration, reference) < (limit if kind == "outcrop" else 4 * limit)


@pytest.mark.parametrize("method", ["nonlinear", "equivalent linear"])
def test_undamped_column_on_a_rigid_base_has_the_exact_strains(column, method):
    layers = [("soil", 8, 200, 500, 1800, 0), ROCK]
    results = column.run({"Soil/Method": method, "Input motion/Kind": "within",
                          "Output/Receivers": "a: 0, 0, 5"})
    assert misfit(results["a"].acceleration, exact.acceleration(layers, results["a"].time, 5, True)) < 0.01
    table = results.table("stress_strain/a.csv")
    assert table["stress_xz"] == pytest.approx(1800 * 200**2 * table["strain_xz"], rel=1e-3, abs=1)
    assert table["stress_xx"] == pytest.approx((1 - 2 * 0.4**2) * table["stress_zz"], rel=1e-3, abs=1)
    # The stress accelerates the ground above it.
    assert np.corrcoef(table["stress_xz"], results["a"].acceleration[:, 0])[0, 1] < -0.9


def test_yielding_column_agrees_with_fine_tetrahedra_in_three_components(column):
    column.write_layers(YIELDING)
    strong = {**DEEP, "Input motion/Scale": 2}
    own = column.run(strong)
    fine = column.run({**strong, "Discretization/Cell size": 0.25, "Discretization/Time step": 0.001})
    assert own.summary["layers"][0]["peak_strain"] > 1e-3 and fine.summary["element"] == "P2"
    for name in ("top", "deep"):
        assert misfit(own[name].motion[:, 3:], fine[name].motion[::5, 3:]) < 0.01


def test_thin_stiff_layer_is_stable(column):
    layers = [DAMPED[0], ("slab", 0.01, 2500, 4500, 2400, 0.01), *DAMPED[1:]]
    column.write_layers(layers)
    trace = column.run()["top"]
    assert misfit(trace.acceleration, exact.acceleration(layers, trace.time, constant_q_at=1)) < 0.02


def test_equivalent_linear_agrees_with_nonlinear_under_weak_shaking(column):
    write_log(column)
    weak = {**WET, "Input motion/Scale": 0.02, "Discretization/End time": 2}
    nonlinear, equivalent = column.run(weak), column.run({**weak, **EQUIVALENT})
    spectrum = equivalent.table("spectra/top.csv")["horizontal"]
    assert spectrum == pytest.approx(nonlinear.table("spectra/top.csv")["horizontal"], rel=0.05)
    assert spectrum == pytest.approx(nonlinear.table("equivalent_linear/spectra/top.csv")["horizontal"])


def test_equivalent_linear_modulus_is_that_of_the_effective_strain(column):
    (column.folder / "curve.csv").write_text("strain,modulus_ratio,damping\n" + "".join(
        f"{strain},{1 / (1 + strain / 5e-4)},0\n" for strain in np.logspace(-6, -1, 21)))
    column.write_layers([("clay", 8, 150, 400, 1700, 0, "curve.csv"), (*ROCK, "")],
                        "name,thickness,vs,vp,density,damping,curve")
    rows = column.run({**EQUIVALENT, **SIDEWAYS, "Soil/Strain ratio": 0.5}).table("peak_strain/top.csv")
    assert rows["strain"].max() > 5e-4
    assert rows["stress"] == pytest.approx(1700 * 150**2 * rows["strain"] / (1 + rows["strain"] / 1e-3),
                                           rel=0.01)


@pytest.mark.parametrize("model", [{}, EQUIVALENT, {"Soil/Method": "linear"}, {"Input motion/Scale": 0.25},
                                   {"Soil/Method": "linear", "Ground/Size": "4, 4", **HEXAHEDRA, **EXPLICIT,
                                    "Discretization/Highest frequency": 20}])
def test_deconvolved_record_comes_back_at_the_surface(column, model):
    write_log(column)
    settings = {**WET, "Input motion/Kind": "surface", "Input motion/Scale": 0.1, **model}
    results = column.run(settings)
    assert misfit(results["top"].acceleration,
                  settings["Input motion/Scale"] * pulses(results["top"].time)) < 0.02
    assert np.abs(results.table("input_motion.csv")["ax"]).max() < 0.8 * 2 * settings["Input motion/Scale"]


def test_record_that_the_soil_cannot_carry_warns(column):
    write_log(column)
    results = column.run({**WET, "Input motion/Kind": "surface", "Input motion/Scale": 4})
    assert any("gives the record back" in warning for warning in results.summary["warnings"])


@pytest.mark.parametrize("model", [{}, TETRAHEDRA, {"Ground/Size": "3, 3"}])
def test_stress_stays_within_the_strength(column, model):
    write_log(column)
    time = RECORD_STEP * np.arange(401)
    column.write_record(np.outer(8 * np.sin(np.pi * time), [1, 0, 0]))
    results = column.run({**WET, **model, "Discretization/End time": 2, "Output/Receivers": "a: 0, 0, 7.5"})
    assert results.summary["layers"][1]["peak_strain"] > 0.2
    # Constant Q adds a viscous part of a few per cent, and the ground slides a little below the receiver.
    assert np.abs(results.table("stress_strain/a.csv")["stress_xz"]).max() == pytest.approx(24.5e3, abs=1.7e3)


def test_log_gives_stresses_speeds_and_strengths_by_depth(column):
    write_log(column)
    results = column.run(WET)
    rows = results.table("peak_strain/top.csv")
    depth = rows["depth"]
    stress = np.where(depth < 3, 18e3 * depth, 54e3 + 17e3 * (depth - 3)) - 9806.65 * np.maximum(depth - 2, 0)
    assert rows["effective_stress"] == pytest.approx(stress)
    assert rows["strength"] == pytest.approx(np.where(depth < 3, np.tan(np.radians(32)) * stress, 25e3))
    assert rows["vs"] == pytest.approx(np.where(depth < 3, 150 + 40 * depth / 3, 130))
    assert rows["csr"] == pytest.approx(0.65 * rows["stress"] / stress)
    assert np.all(rows["implied_strength"] < rows["strength"])
    assert [layer["name"] for layer in results.summary["layers"]] == ["sand", "clay"]
    assert [layer["vp"] for layer in results.summary["layers"]] == pytest.approx([2 * 170, 1500], rel=0.02)
    assert results.warnings_but_of_the_end() == []


@pytest.mark.parametrize("model", [{}, TETRAHEDRA])
def test_block_has_the_spectra_of_the_column(column, model):
    write_log(column)
    settings = {**WET, **SIDEWAYS, "Output/Periods": "0.15, 0.2, 0.3, 0.5, 1"}
    block = column.run({**settings, **model, "Ground/Size": "3, 3"}, ranks=2)
    assert block.table("spectra/top.csv")["psa_x"] == pytest.approx(
        column.run(settings).table("spectra/top.csv")["psa_x"], rel=0.03)


@pytest.mark.parametrize("element", [TETRAHEDRA, {**HEXAHEDRA, **EXPLICIT}])
def test_soil_follows_the_depth_in_a_basin_with_few_materials(column, element):
    write_raster(column.folder / "base.asc", lambda x, y: 3 + 9 * np.clip(x / 20 - 1, 0, 1), (60, 0))
    write_raster(column.folder / "water.asc", lambda x, y: 1 + x / 30, (60, 0))
    write_log(column, [("sand", "base.asc", 150, 20, "Menq", "", "", "", 35, 250), LOG[-1]])
    results = column.run({**element, **SIDEWAYS, "Ground/Size": "60, 0", "Ground/Water table": "water.asc",
                          "Output/Receivers": "thin: 6, 0, 0; thick: 54, 0, 0"})
    for name, thickness, water in [("thin", 3, 1.2), ("thick", 12, 2.8)]:
        rows = results.table(f"peak_strain/{name}.csv")
        rows = rows[rows["layer"] == 0]
        stress = 20e3 * rows["depth"] - 9806.65 * np.maximum(rows["depth"] - water, 0)
        assert rows["vs"] == pytest.approx(150 + 100 * rows["depth"] / thickness, rel=0.05)
        assert rows["strength"] == pytest.approx(np.tan(np.radians(35)) * stress, rel=0.12)


def test_resume_repeats_a_column_but_keeps_another_run(column):
    first = column.run({"Output/Directory": "output"})["top"].motion
    again = column.run({"Output/Directory": "output", "Discretization/End time": 1}, ["--resume"])
    assert np.array_equal(again["top"].motion[:len(first) - 1], first[:-1])
    assert "Scale was" in error_message(column.launch({"Input motion/Scale": 2}, ["--resume"]), 2)


@pytest.mark.parametrize("setting", [EQUIVALENT, {"Variation/Profiles": 2}])
def test_what_needs_a_column_is_refused_in_a_block(column, setting):
    assert "columns only" in error_message(column.launch({**setting, "Ground/Size": "4, 4"}), 2)


@pytest.mark.parametrize("heading", ["acceleration (m/s2)", "Accelerations"])
def test_the_word_acceleration_names_no_direction(column, heading):
    rows = "".join(f"{RECORD_STEP * k},{value}\n" for k,
                   value in enumerate(pulses(RECORD_STEP * np.arange(161))[:, 0]))
    (column.folder / "plain.csv").write_text(f"time (s),{heading}\n{rows}")
    results = column.run({**SIDEWAYS, "Input motion/East": "plain.csv"})
    assert np.abs(results["top"].acceleration).max(axis=0).nonzero()[0].tolist() == [0]
