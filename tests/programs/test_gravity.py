"""The static stage, factors of safety, and slopes that slide."""

import json

import numpy as np
import pytest

from district import City, box
from ground import (EXPLICIT, HEXAHEDRA, IMPLICIT, NO_RECORD, TETRAHEDRA, on_both_shapes, write_mesh,
                    write_raster)
from harness import RECORD_STEP, contents, error_message, misfit
from log import SIDEWAYS, WET, write_log
from report_page import Page
from viewers import read

HEADER = "name,bottom,vs,vp,unit weight (kN/m3),damping,cohesion (kPa),friction angle"
ROCK = ("rock", "", 700, 1400, 22, "")
SAFETY = {"Output/Factor of safety": "true"}
STILL = {**NO_RECORD, "Discretization/End time": 0.01}


def slope(case, cohesion, friction, height=5, run=10, depth=3):
    """It falls to the east from x = 14."""
    write_raster(case.folder / "terrain.asc", lambda x, y: height * np.clip((14 + run - x) / run, 0, 1),
                 (36, 4))
    case.write_layers([("soil", -depth, 150, 350, 20, 0.02, cohesion, friction), ROCK], HEADER)
    case.settings |= {"Ground/Terrain": "terrain.asc", "Ground/Origin": "0, 0", "Ground/Size": "36, 0",
                      "Ground/Base margin": 0, "Discretization/Cell size": 1.25, **SIDEWAYS,
                      "Output/Receivers": f"crest: 14, 0, 0; toe: {14 + run}, 0, 0"}


@on_both_shapes
@pytest.mark.parametrize("size, ranks", [("36, 0", 1), ("36, 2.5", 2)])
def test_factor_of_safety_is_that_of_bishop_and_morgensterns_chart(case, element, size, ranks):
    # A slope of 1 in 2, with c / (unit weight x height) = 0.05 and a friction angle of 20 degrees.
    slope(case, 5, 20)
    results = case.run({**STILL, **SAFETY, **element, "Ground/Size": size, "Discretization/Cell size": 0.84},
                       ranks=ranks)
    assert results.summary["factor_of_safety"] == pytest.approx(1.38, rel=0.05)


def test_water_in_the_slope_lowers_its_safety(case):
    slope(case, 5, 35)
    dry, wet = (case.run({**STILL, **SAFETY, "Ground/Water table": depth}).summary["factor_of_safety"]
                for depth in (None, 0))
    assert 0.5 * dry < wet < 0.7 * dry


@on_both_shapes
def test_strip_load_on_clay_fails_at_prandtls_pressure(tmp_path, element):
    city, pressure = City(tmp_path), 9.80665 * 3 * 2000
    city.write_layers([("clay", -7, 100, 200, 17, 0.02, 20), ROCK], HEADER)
    city.write_features([(box(1009, 2000, 8, 0.5), {"storeys": 3, "floor_mass": 2000})])
    results = city.run({**STILL, **SAFETY, **element, "Ground/Size": "26, 0.5", "Output/Receivers": None,
                        "Discretization/Cell size": 0.5}, ranks=2)
    assert results.summary["factor_of_safety"] * pressure / 20e3 == pytest.approx(2 + np.pi, rel=0.05)


@pytest.mark.parametrize("scheme",
                         [{**TETRAHEDRA, **IMPLICIT}, {**TETRAHEDRA, **EXPLICIT}, {**HEXAHEDRA, **EXPLICIT}])
def test_slope_stays_at_rest_without_a_record(case, scheme):
    slope(case, 5, 20)
    results = case.run({**NO_RECORD, **scheme, "Discretization/End time": 20, "Discretization/Cell size": 2.5,
                        "Discretization/Highest frequency": 2.5})
    assert all(np.abs(results[name].displacement).max() < 1e-6 for name in ("crest", "toe"))


@pytest.mark.parametrize("model",
                         [{}, {"Ground/Size": "3, 3", **TETRAHEDRA}, {"Ground/Size": "3, 3", **HEXAHEDRA}])
def test_level_ground_has_the_k0_state_and_the_same_motion(column, model):
    write_log(column)
    settings = {**WET, **model, "Output/Receivers": "top: 0, 0, 0; deep: 1, 1, 6"}
    plain, heavy = column.run(settings), column.run({**settings, **SAFETY})
    assert misfit(heavy["top"].motion, plain["top"].motion) < 0.002
    total, pore = 18e3 * 3 + 17e3 * 3, 9806.65 * 4
    assert heavy.summary["receivers"]["deep"]["static_stress"] == pytest.approx(
        [-pore - 0.5 * (total - pore)] * 2 + [-total, 0, 0, 0], rel=0.01, abs=100)
    assert heavy.summary["factor_of_safety"] is None


def newmark_slide(time, acceleration, yielding):
    velocity = slide = 0
    for value in acceleration:
        velocity = max(0, velocity + time[1] * (-value - yielding))
        slide += time[1] * velocity
    return slide


@pytest.mark.parametrize("model, strength", [({}, (25, "")), ({}, (0, 20)), (TETRAHEDRA, (25, "")),
                                             ({"Ground/Size": "1, 1", "Ground/Sides": "periodic",
                                               **HEXAHEDRA},
                                              (25, ""))])
def test_infinite_slope_slides_downhill_as_newmarks_block(column, model, strength):
    column.write_layers([("crust", -4, 1500, 3000, 20, 0.01),
                         ("seam", -4.02, 600, 1200, 20, 0.005, *strength),
                         ("rock", "", 1500, 3000, 22, "")], HEADER)
    time, tilt, weight = RECORD_STEP * np.arange(601), np.radians(10), 20e3 * 4.01
    shaking = np.where(time < 2, 4 * np.sin(2 * np.pi * time), 0)
    column.write_record(np.outer(shaking, [0, 1, 0]))
    results = column.run({**model, "Ground/Tilt": "0, 10", "Input motion/Kind": "within", **SAFETY,
                          "Discretization/End time": 3})
    resistance = 1e3 * strength[0] + weight * np.cos(tilt) * np.tan(np.radians(strength[1] or 0))
    assert results.summary["factor_of_safety"] == pytest.approx(resistance / (weight * np.sin(tilt)),
                                                                rel=0.005)
    east, north, _ = results.summary["receivers"]["top"]["permanent_displacement"]
    assert north == pytest.approx(newmark_slide(time, shaking,
                                                9.80665 * (resistance / weight - np.sin(tilt))), 0.05)
    slide = results["top"].displacement[:, 1] - np.cumsum(np.cumsum(shaking) - shaking / 2) * RECORD_STEP**2
    assert abs(east) < 1e-4 and np.max(np.maximum.accumulate(slide) - slide) < 0.03 * north


def test_built_in_curves_slide_without_springing_back(column):
    slides = []
    for curve in ("", "Darendeli"):
        column.write_layers([("crust", -4, 600, 1200, 20, 0.01),
                             ("seam", -4.1, 200, 400, 20, 0.005, 25, "", curve),
                             (*ROCK, "")], HEADER + ",curve")
        time = RECORD_STEP * np.arange(401)
        column.write_record(np.outer(4 * np.sin(2 * np.pi * time), [1, 0, 0]))
        results = column.run({"Ground/Tilt": "10, 0", "Input motion/Kind": "within",
                              "Discretization/End time": 3})
        slides.append(results.summary["receivers"]["top"]["permanent_displacement"][0])
    assert slides[1] == pytest.approx(slides[0], rel=0.1)


def test_settlement_is_the_same_under_both_integrators_and_after_a_resume(case):
    slope(case, 18, "")
    time = RECORD_STEP * np.arange(161)
    case.write_record(np.outer(-2.5 * np.sin(2 * np.pi * time / 0.8), [1, 0, 0]))
    case.settings |= {**TETRAHEDRA, "Discretization/End time": 1.2, "Discretization/Cell size": 2}
    implicit, explicit = case.run(IMPLICIT), case.run({**EXPLICIT, "Output/Report": "true"})
    case.run({**EXPLICIT, "Output/Directory": "output", "Discretization/End time": 0.3})
    resumed = case.run({**EXPLICIT, "Output/Directory": "output"}, ["--resume"], ranks=2)
    moved = [run.summary["receivers"]["crest"]["permanent_displacement"]
             for run in (implicit, explicit, resumed)]
    assert moved[0][0] > 0.01 and moved[0][2] < -0.01
    assert moved[1] == pytest.approx(moved[0], rel=0.05, abs=1e-6)
    assert moved[2] == pytest.approx(moved[1], rel=1e-3, abs=1e-6)
    for name in ("peak_strain", "peak_strength_used"):
        assert np.nanmax(resumed.table("section.csv")[name]) == pytest.approx(
            np.nanmax(explicit.table("section.csv")[name]), rel=0.01)

    section = explicit.table("section.csv")
    assert np.all(section["residual_strain"] <= section["peak_strain"] + 1e-7)
    assert np.all(section["static_strength_used"] <= section["peak_strength_used"] + 1e-6)
    assert 0.95 < section["peak_strength_used"].max() <= 1
    assert {entry["name"]: entry["max"]
            for entry in explicit.summary["maps"]}["settlement"] >= -0.99 * moved[1][2]
    assert read(explicit.folder / "soil.vtu").GetNumberOfCells() == explicit.summary["cells"]
    page = Page(explicit.folder)
    assert "could not be drawn" not in page.text and "gravity" in page.sections
    assert {"Section of the residual strain", "Map of settlement"} <= set(page.figures)


def test_ground_that_cannot_stand_is_reported_with_its_place_and_loses_no_results(case):
    slope(case, 11, "")
    message = error_message(case.launch(ranks=2), 1)
    assert "cannot stand" in message and 8 < float(message.split("east ")[1].split(",")[0]) < 28
    summary = json.loads((case.output / "summary.json").read_text())
    assert summary["steps"] == 0 and 0.6 < summary["factor_of_safety"] < 0.8

    case.run({**STILL, "Ground/Gravity": "false", "Output/Directory": "kept"})
    before = contents(case.folder / "kept")
    assert "cannot stand" in error_message(case.launch({"Output/Directory": "kept"}, ["--overwrite"]), 1)
    assert contents(case.folder / "kept") == before


def test_infinite_slope_that_cannot_stand_is_refused(column):
    column.write_layers([("sand", -4, 200, 400, 20, 0.01, 0, 30), ROCK], HEADER)
    column.run({"Ground/Tilt": "25, 0"})
    assert "cannot stand" in error_message(column.launch({"Ground/Tilt": "25, 0", "Ground/Water table": 0}),
                                           2)


def test_soil_without_a_strength_under_a_slope_says_that_it_cannot_slide(case):
    slope(case, "", "")
    case.write_layers([("soil", -3, 150, 350, 2000, 0.02, 0.2, 0.001), ("rock", "", 700, 1400, 2200, "")],
                      "name,bottom,vs,vp,density,damping,hmax,reference_strain")
    assert "cannot slide" in case.launch(options=["--check"]).stdout
    assert "cannot slide" not in case.launch({"Ground/Gravity": "false"}, ["--check"]).stdout


def test_structure_has_its_total_stresses(case):
    mesh = write_mesh(case, """SetFactory("OpenCASCADE");
        Box(1) = {0, 0, -2, 4, 4, 2}; Box(2) = {1.5, 1.5, 0, 1, 1, 6};
        BooleanFragments{ Volume{1, 2}; Delete; }{}
        Physical Volume("slab") = {1}; Physical Volume("pier") = {2};
        Mesh.MeshSizeMax = 1;""")
    case.write_layers([(name, 2000, 2829, 2400, 0.02) for name in ("slab", "pier", "rock")],
                      "name,vs,vp,density,damping")
    results = case.run({**mesh, **STILL, "Ground/Gravity": "true", "Output/Stress layers": "pier",
                        "Output/Receivers": "middle: 2, 2, 3"})
    weight = 2400 * 9.80665
    assert results.summary["receivers"]["middle"]["static_stress"][2] == pytest.approx(-3 * weight, rel=0.02)
    assert 6 * weight < results.summary["stresses"][0]["compression"] < 15 * weight
