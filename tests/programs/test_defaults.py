"""With nothing tuned: peaks, loops, the base margin, the end of the run and the damping band."""

import re

import numpy as np
import pytest
from osgeo import gdal

import exact
from ground import HEXAHEDRA, IMPLICIT, NO_RECORD, TETRAHEDRA, on_both_shapes, write_raster
from harness import RECORD_STEP, ROCK, YIELDING, misfit, pulses

RAYLEIGH = {"Damping/Model": "Rayleigh"}
OPEN_END = {"Discretization/End time": None}
SIDEWAYS = {"Input motion/North": None, "Input motion/Up": None}
SOFT = [("clay", 6, 120, 700, 1600, 0, 0.22, 0.0012), ("sand", 10, 180, 900, 1750, 0, 0.2, 0.0015), ROCK]


def warnings_with(results, words):
    return [text for text in results.summary["warnings"] if words in text]


def shake_hard(case):
    """Three cycles near the resonance of SOFT."""
    time = RECORD_STEP * np.arange(361)
    wave = 3 * np.sin(np.pi * time / 1.8) ** 2 * np.sin(2 * np.pi * 1.7 * time)
    case.write_record(np.outer(wave, [1, 0, 0]))
    case.write_layers(SOFT)
    case.settings |= SIDEWAYS | {"Discretization/End time": 2.5}


@pytest.mark.parametrize("element, spread", [
    ({}, 1.05), (HEXAHEDRA, 1.05), (IMPLICIT, 1.05), ({**IMPLICIT, **HEXAHEDRA}, 1.05),
    # The diagonal mass adds a ripple between the corners and the edges of tetrahedra.
    (TETRAHEDRA, 1.06)])
def test_peak_acceleration_is_converged_and_its_map_uniform(case, element, spread):
    shake_hard(case)
    fine = case.run({"Discretization/Highest frequency": 40, "Soil/Elements": 64})
    assert fine.summary["layers"][0]["peak_strain"] > 0.002
    block = case.run({**element, "Ground/Size": "10, 10", "Output/Receivers": "top: 5, 5, 0"})
    pga = block.summary["receivers"]["top"]["pga"]
    assert pga == pytest.approx(fine.summary["receivers"]["top"]["pga"], rel=0.05)
    image = gdal.Open(str(block.folder / "maps" / "pga.tif")).ReadAsArray()
    print("map from", np.nanmin(image), "to", np.nanmax(image))
    assert np.nanmax(image) < spread * np.nanmin(image)
    assert image == pytest.approx(fine.summary["receivers"]["top"]["pga"], rel=0.05)
    assert f" {pga:.3g} " in block.log and np.abs(block["top"].acceleration[:, 0]).max() == pytest.approx(
        pga, rel=1e-3)


def test_steps_that_let_the_mesh_ring_are_named(case):
    shake_hard(case)
    assert warnings_with(case.run({"Discretization/Spectral radius": 1}), "ringing")
    assert not warnings_with(case.run({"Discretization/Time step": 0.0025}), "ringing")


def test_softening_gives_thinner_rows_or_one_warning_whose_cure_works(case):
    shake_hard(case)
    weak, strong = (case.run({"Input motion/Scale": scale}) for scale in (0.01, 3))
    assert strong.summary["layers"][0]["cell_height"] < weak.summary["layers"][0]["cell_height"]
    assert not warnings_with(strong, "hold only")
    warning, = warnings_with(case.run({"Input motion/Scale": 3, "Discretization/Cell size": 3}), "hold only")
    size = warning.split("set Discretization/Cell size to ")[1].rstrip(".")
    cured = case.run({"Input motion/Scale": 3, "Discretization/Cell size": size})
    assert not warnings_with(cured, "hold only")


@pytest.mark.parametrize("device", ["cpu", "gpu on host"])
def test_loops_follow_the_damping_of_the_curve(case, device):
    shake_hard(case)
    strains = np.geomspace(1e-6, 0.03, 19)
    ratios = 1 / (1 + strains / 4e-4)
    np.savetxt(case.folder / "curve.csv", np.column_stack([strains, ratios, 0.01 + 0.2 * (1 - ratios)]),
               delimiter=",", header="strain,modulus_ratio,damping", comments="")
    case.write_layers([("clay", 10, 150, 700, 1600, 0.01, "curve.csv"), ROCK],
                      "name,thickness,vs,vp,density,damping,curve")
    reduced, masing = case.run({"Solver/Device": device}), case.run({"Soil/Loops": "Masing"})
    for run, worst in [(reduced, pytest.approx(0, abs=0.015)), (masing, pytest.approx(0.38, abs=0.05))]:
        rows = run.table("soil_curves.csv")
        rows = rows[np.isfinite(rows["table_damping"])]
        assert rows["target_damping"] + 0.01 == pytest.approx(rows["table_damping"])
        assert np.abs(rows["damping"] - rows["target_damping"]).max() == worst
    assert misfit(reduced["top"].velocity[:, :1], masing["top"].velocity[:, :1]) > 0.05
    assert misfit(reduced["top"].velocity[:, :1], reduced.column("top").velocity[:, :1]) < 0.01


@pytest.mark.parametrize("changes", [{}, HEXAHEDRA, {"Solver/Device": "gpu on host"},
                                     {"Ground/Size": "6, 6"}], ids=["column", "hexahedra", "device", "block"])
def test_base_margin_shifts_neither_time_nor_amplitude(case, changes):
    layers = [("soil", 8, 200, 500, 1800, 0.03), (*ROCK[:5], 0.05)]
    case.write_layers(layers)
    results = case.run({"Ground/Base margin": 97, "Discretization/Time step": 0.002, **changes,
                        "Discretization/Highest frequency": 14})
    assert results.summary["layers"][-1]["mean_thickness"] == pytest.approx(97)
    expected = exact.acceleration(layers, results["top"].time, constant_q_at=1)
    for trace in (results["top"], results.column("top")):
        assert trace.time[0] == 0 and misfit(trace.acceleration, expected) < 0.02
    record = results.table("input_motion.csv")
    assert record["ax"] == pytest.approx(pulses(record["time"])[:, 0], abs=1e-3)


@on_both_shapes
def test_valley_gets_the_half_space_that_it_needs(case, element):
    write_raster(case.folder / "floor.asc", lambda x, y: -12 * np.exp(-((x - 60) / 14) ** 2), (120, 1))
    case.write_layers([("soil", "floor.asc", 200, 400, 1800, 0), ("rock", "", 600, 1200, 2200, 0)],
                      "name,bottom,vs,vp,density,damping")
    case.settings |= element | {"Ground/Size": "120, 0", "Output/Receivers": "top: 60, 0, 0",
                                "Input motion/East": None, "Input motion/Up": None,
                                "Discretization/End time": 1}
    default, deep, none = (case.run({"Ground/Base margin": margin}) for margin in (None, 200, 0))
    assert default.summary["base_margin"] > 30 and not warnings_with(default, "margin")
    assert misfit(default["top"].velocity[:, 1:2], deep["top"].velocity[:, 1:2]) < 0.05
    assert misfit(none["top"].velocity[:, 1:2], deep["top"].velocity[:, 1:2]) > 0.1
    assert warnings_with(none, "Ground/Base margin")


def test_sides_that_spoil_the_result_are_named(case):
    section = {"Ground/Size": "60, 0", "Ground/Origin": "0, 0", "Output/Receivers": "top: 30, 0, 0"}
    log = case.launch({**section, "Ground/Sides": "absorbing"}, ["--check"]).stdout
    assert "Ground/Sides = free field" in log
    write_raster(case.folder / "hill.asc", lambda x, y: 0.3 * np.maximum(x - 30, 0), (60, 1))
    log = case.launch({**section, "Ground/Terrain": "hill.asc"}, ["--check"]).stdout
    assert re.search(r"east side \(1[5-7] degrees\)", log) and "west side" not in log


@pytest.mark.parametrize("depth, changes, words", [
    (2, {}, "drifts for ever"), (8, {"Input motion/Kind": "within"}, "acts on the rigid base"),
    (2, {"Source/Time function": "pulse"}, None), (2, {"Input motion/Kind": "within"}, None)])
def test_forces_that_the_base_cannot_take_are_named(case, depth, changes, words):
    (case.folder / "force.csv").write_text(f"east,north,depth,onset,duration,fz\n5,5,{depth},0,0.2,1e6\n")
    log = case.launch({**NO_RECORD, "Ground/Size": "10, 10", "Source/Table": "force.csv", **changes},
                      ["--check"]).stdout
    assert log.count("Warning") == (words is not None) and (words or "Steps") in log


def test_run_lasts_until_the_ringing_has_died_away(case):
    case.write_layers([("soil", 60, 200, 500, 1800, 0.01), ("rock", "", 1500, 3750, 2300, "")])
    default, long = case.run(OPEN_END), case.run({"Discretization/End time": 40})
    assert 3 < default["top"].time[-1] < 25 and default.summary["warnings"] == []
    assert default.summary["receivers"]["top"]["arias"] == pytest.approx(
        long.summary["receivers"]["top"]["arias"], rel=0.005)
    assert default.table("spectra/top.csv")["psa_x"] == pytest.approx(long.table("spectra/top.csv")["psa_x"],
                                                                      rel=0.02)
    assert len(default.table("input_motion.csv")) == len(default["top"].time)


def test_run_waits_for_a_wave_that_arrives_after_the_record_has_ended(case):
    layers = [("soil", 600, 500, 1250, 2000, 0.002), ("rock", "", 2000, 5000, 2400, "")]
    case.write_layers(layers)
    trace = case.run({**OPEN_END, "Discretization/Time step": 0.0025})["top"]
    expected = exact.acceleration(layers, trace.time[:1200], constant_q_at=1)
    assert np.abs(trace.acceleration).max(axis=0) == pytest.approx(np.abs(expected).max(axis=0), rel=0.05)


@pytest.mark.parametrize("end, name", [({"Discretization/End time": 3}, "End time"),
                                       ({**OPEN_END, "Discretization/Run-out time": 2}, "Run-out time")])
def test_end_before_the_waves_reach_a_receiver_is_named(case, end, name):
    case.write_layers([("soil", 20, 200, 400, 1800, 0.02), ROCK])
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fz\n40,20,2,0,1,1e6\n")
    # Absorbing layers would put rock into the model, through which the waves arrive in time.
    log = case.launch({**NO_RECORD, **end, "Ground/Size": "900, 40", "Source/Table": "force.csv",
                       "Ground/Absorbing layers": "false",
                       "Source/Time function": "ricker", "Discretization/Highest frequency": 2,
                       "Output/Receivers": "near: 45, 20, 0; far: 840, 20, 0"}, ["--check"]).stdout
    assert log.count("Warning") == 1 and name in log and "the receiver 'far'" in log


def test_creep_of_the_dashpots_is_not_taken_for_shaking(case):
    case.write_layers([("soil", 20, 200, 400, 1800, 0.02), ("rock", "", 400, 800, 2000, "")])
    (case.folder / "fault.csv").write_text(
        "east,north,depth,onset,duration,strike,dip,rake,moment\n40,20,8,0,1,0,90,0,1e9\n")
    results = case.run({**NO_RECORD, **OPEN_END, "Ground/Size": "900, 40", "Source/Table": "fault.csv",
                        "Discretization/Highest frequency": 2,
                        "Output/Receivers": "near: 45, 20, 0; far: 640, 20, 0"})
    assert not warnings_with(results, "still moves")


def test_run_with_a_source_needs_no_end(case):
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fz\n8,8,2,0.5,0.2,1e6\n")
    case.settings |= NO_RECORD | {"Ground/Size": "16, 16", "Source/Table": "force.csv",
                                  "Source/Time function": "ricker", "Ground/Sides": "absorbing"}
    speed = np.linalg.norm(case.run(OPEN_END)["top"].velocity, axis=1)
    assert speed[-20:].max() < 0.02 * speed.max() and 140 < len(speed) < 600


@pytest.mark.parametrize("places", ["near: 45, 20, 0; far: 840, 20, 0", "near: 45, 20, 0"])
def test_run_waits_until_the_waves_of_a_source_have_crossed_the_model(case, places):
    case.write_layers([("soil", 20, 200, 400, 1800, 0.02), ("rock", "", 400, 800, 2000, "")])
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fz\n40,20,2,0,1,1e6\n")
    case.settings |= NO_RECORD | TETRAHEDRA | {
        "Ground/Size": "900, 40", "Source/Table": "force.csv", "Source/Time function": "ricker",
        "Discretization/Highest frequency": 2, "Output/Receivers": places}
    default, long = (gdal.Open(str(case.run(end).folder / "maps" / "pgv.tif")).ReadAsArray()
                     for end in (OPEN_END, {"Discretization/End time": 10}))
    assert default == pytest.approx(long, rel=0.02, abs=0)


@pytest.mark.parametrize("changes, words", [
    ({"Discretization/End time": 0.25}, "cuts short the record"),
    ({"Discretization/End time": 1}, "Raise Discretization/End time"),
    ({**OPEN_END, "Discretization/Run-out time": 2}, "Raise Discretization/Run-out time")])
def test_end_that_cuts_the_motion_short_warns_once(case, changes, words):
    warning, = case.run({"Input motion/Kind": "within", **changes}).summary["warnings"]
    assert words in warning


def test_undamped_ringing_ends_at_the_stated_bound(case):
    results = case.run({**OPEN_END, "Input motion/Kind": "within", "Discretization/Spectral radius": 1})
    assert results.summary["lowest_frequency"] == pytest.approx(200 / (4 * 8), rel=0.001)
    assert results["top"].time[-1] == pytest.approx(0.8 + 100 / 6.25, abs=0.03)


def test_damping_band_follows_the_highest_frequency_and_the_lowest_mode(case):
    case.write_layers([("soil", 1000, 300, 900, 1900, 0.03), ROCK])
    for changes, words in [({"Discretization/Highest frequency": 100}, "constant Q from 0.0375 to 200 Hz"),
                           (RAYLEIGH, "Rayleigh from 0.075 to 10 Hz")]:
        assert words in case.launch(changes, ["--check"]).stdout


def test_rayleigh_damping_holds_at_the_resonance(case):
    case.write_layers([("soil", 30, 200, 600, 1800, 0.03), ROCK])
    case.settings |= SIDEWAYS | {"Input motion/Kind": "within", "Discretization/End time": 8}
    late = [np.abs(case.run(changes)["top"].displacement[-400:, 0]).max() for changes in ({}, RAYLEIGH)]
    assert late[1] == pytest.approx(late[0], rel=0.15)


def test_p_waves_take_their_own_quality_factor(case):
    case.write_layers([("soil", 40, 200, 500, 1800, 10, 25), ROCK[:5]], "name,thickness,vs,vp,density,qs,qp")
    for changes in ({}, {"Solver/Device": "gpu on host"}):
        trace = case.run({"Discretization/Time step": 0.001, "Discretization/Cell size": 2,
                          "Discretization/End time": 1, **changes})["top"]
        for axis, damping in [(0, 0.05), (2, 0.02)]:
            expected = exact.acceleration([("soil", 40, 200, 500, 1800, damping), ROCK], trace.time,
                                          constant_q_at=1)
            assert misfit(trace.acceleration[:, [axis]], expected[:, [axis]]) < 0.02


def test_peak_strain_is_that_of_the_whole_row(case):
    layers = [("soil", 8, 200, 500, 1800, 0), ROCK]
    results = case.run(SIDEWAYS)
    for row in results.table("peak_strain/top.csv"):
        expected = np.abs(exact.strain(layers, results["top"].time, row["bottom"] - 0.01)[:, 5]).max()
        assert [row["strain"], row["strain_1d"]] == pytest.approx([expected] * 2, rel=0.08)


def test_column_writes_no_maps_and_no_ratios_to_itself(case):
    case.write_layers(YIELDING)
    results = case.run(SIDEWAYS)
    assert not any((results.folder / name).exists() for name in ("maps", "surface.vtu", "ratios"))
    assert results.summary["receivers"]["top"]["ratio_to_1d"] is None and "3D/1D" not in results.log
    fourier = results.table("fourier/top.csv")
    # The pulse of 5 Hz holds nothing at 20 Hz.
    assert np.isnan(fourier["amplification_x"][-1]) and np.isnan(fourier["amplification_y"]).all()
    assert np.isfinite(fourier["amplification_x"][np.abs(fourier["frequency"] - 5) < 3]).all()
