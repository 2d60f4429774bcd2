"""Meshes from rasters have the ground's shape, and move as that shape demands."""

import re

import numpy as np
import pytest
from osgeo import gdal

import exact
from ground import HEXAHEDRA, on_both_shapes, receivers, write_raster
from harness import ROCK, SHARED, Results, error_message, launch, misfit
from viewers import last_snapshot, layer_volumes, points_of, raster_value, reproject

BOTTOMS = "name,bottom,vs,vp,density,damping"
TERRAIN = {"Ground/Terrain": "terrain.asc"}
ONE_STEP = {"Discretization/End time": 0.005, "Output/Snapshot every": 0.005}


def bowl(x, y):
    return -4 * (1 - ((x - 12) ** 2 + (y - 11) ** 2) / 9**2)


@on_both_shapes
def test_flat_rasters_give_the_flat_answer(case, element):
    write_raster(case.folder / "terrain.asc", lambda x, y: 120, (6, 4))
    write_raster(case.folder / "soft.asc", lambda x, y: 116, (6, 4))
    layers = [("soft", 4, 150, 400, 1700, 0.05), ("firm", 6, 300, 700, 1900, 0.02), ROCK]
    case.write_layers([("soft", "soft.asc", *layers[0][2:]), ("firm", 110, *layers[1][2:]), ROCK], BOTTOMS)
    places = {"centre": (3, 2, 0), "edge": (6, 1.3, 0), "corner": (0, 0, 0), "deep": (1, 1, 7)}
    results = case.run({**element, **TERRAIN, **receivers(places), "Ground/Size": "6, 4",
                        "Ground/Origin": "0, 0", "Discretization/Time step": 0.002})
    for name, (_, _, depth) in places.items():
        assert results.summary["receivers"][name]["elevation"] == pytest.approx(120 - depth)
        expected = exact.acceleration(layers, results[name].time, depth, constant_q_at=1)
        assert misfit(results[name].acceleration, expected) < 0.015, name


@on_both_shapes
def test_basin_has_its_volume_and_ends_at_its_rim(case, element):
    write_raster(case.folder / "fill.asc", bowl, (24, 22))
    case.write_layers([("fill", "fill.asc", 75, 200, 1700, 0), ("marl", -8, 300, 700, 1900, 0), ROCK],
                      BOTTOMS)
    results = case.run({**element, **ONE_STEP, "Ground/Size": "24, 22",
                        **receivers({"middle": (12, 11, 0), "outside": (1, 1, 0)})}, ranks=2)
    grid = last_snapshot(results)
    volumes = layer_volumes(grid)
    assert volumes.sum() == pytest.approx(24 * 22 * (8 + results.summary["base_margin"]))
    stated = [layer["volume"] for layer in results.summary["layers"]]
    assert [volumes[0], stated[0]] == pytest.approx([np.pi * 9**2 * 4 / 2] * 2, rel=0.04)
    assert stated == pytest.approx(volumes, rel=0.04 if element == HEXAHEDRA else 1e-6)
    assert sum(layer["cells"] for layer in results.summary["layers"]) == results.summary["cells"]

    middle, outside = (results.table(f"peak_strain/{name}.csv") for name in ("middle", "outside"))
    assert middle["bottom"][middle["layer"] == 0].max() == pytest.approx(4, rel=0.01)
    assert set(outside["layer"]) == {1, 3}


@on_both_shapes
def test_thickness_follows_a_slope_and_rock_fills_the_gap(case, element):
    write_raster(case.folder / "terrain.asc", lambda x, y: 50 + 0.25 * x + 0.125 * y, (24, 16))
    case.write_layers([("soil", 5, 150, 400, 1700, 0), ("rock", "", 300, 700, 2000, "")])
    results = case.run({**element, **TERRAIN, **ONE_STEP, "Ground/Origin": "0, 0", "Ground/Size": "24, 16",
                        **receivers({"top": (10, 12, 0), "deep": (10, 12, 3)})})
    grid = last_snapshot(results)
    margin = results.summary["base_margin"]
    assert layer_volumes(grid) == pytest.approx(24 * 16 * np.array([5, 4, margin]), rel=0.01)
    assert points_of(grid)[:, 2].min() == pytest.approx(45 - margin, abs=0.001)
    elevations = [entry["elevation"] for entry in results.summary["receivers"].values()]
    assert elevations == pytest.approx([54, 51], abs=0.001)


@pytest.mark.parametrize("size, element", [((360, 0), {}), ((0, 360), HEXAHEDRA), ((360, 3), {})],
                         ids=["section", "hexahedral section", "strip"])
def test_each_side_moves_as_its_own_layers(case, size, element):
    """The run ends before waves from the change in the middle reach the ends."""
    soil, rock = (150, 300, 1700, 0.03), ("rock", "", 300, 520, 2000, 0)
    along = 0 if size[0] > size[1] else 1
    write_raster(case.folder / "soil.asc", lambda *p: np.interp(p[along], [174, 186], [-3, -6]), size, 3)
    case.write_layers([("soil", "soil.asc", *soil), rock], BOTTOMS)
    results = case.run({**element, "Ground/Size": f"{size[0]}, {size[1]}", "Discretization/End time": 0.44,
                        "Discretization/Time step": 0.0025,
                        **receivers({"shallow": (0, 0, 0), "deep": (*size, 0)})})
    for name, layers in [("shallow", [("soil", 3, *soil), ("gap", 3, *rock[2:]), rock]),
                         ("deep", [("soil", 6, *soil), rock])]:
        expected = exact.acceleration(layers, results[name].time, constant_q_at=1)
        assert misfit(results[name].acceleration, expected) < 0.02, name
        assert misfit(results.column(name).acceleration, expected) < 0.02, name


@on_both_shapes
def test_periodic_ridges_have_no_seam_and_equal_their_section(case, element):
    def run(crest, width):
        write_raster(case.folder / "terrain.asc", lambda x, y: 1.5 * np.cos(np.pi * (x - crest) / 8), (16, 4))
        return case.run({**element, **TERRAIN, "Ground/Origin": "0, 0", "Ground/Size": f"16, {width}",
                         "Ground/Sides": "periodic", "Discretization/Cell size": 2,
                         "Discretization/End time": 0.5,
                         **receivers({"crest": (crest, 1, 0), "valley": (8 - crest, 1, 0)})})

    case.write_layers([("soil", -6, 200, 500, 1800, 0.02), ROCK], BOTTOMS)
    section, shifted = run(8, 0), run(0, 4)
    assert misfit(section["crest"].acceleration, section["valley"].acceleration) > 0.1
    for name in ("crest", "valley"):
        assert misfit(shifted[name].motion, section[name].motion) < 0.01, name


@on_both_shapes
def test_neither_ranks_nor_solver_nor_map_place_change_a_basin(case, element):
    def run(origin, changes, ranks):
        write_raster(case.folder / "terrain.asc", lambda x, y: x / 16, (24, 22), origin=origin)
        write_raster(case.folder / "fill.asc", bowl, (24, 22), origin=origin)
        return case.run({**element, **TERRAIN, **changes, **receivers(places, *origin),
                         "Ground/Origin": f"{origin[0]}, {origin[1]}", "Ground/Size": "24, 22",
                         "Discretization/Highest frequency": 5, "Discretization/End time": 0.3,
                         "Solver/Tolerance": 1e-8}, ranks=ranks)

    case.write_layers([("fill", "fill.asc", 150, 900, 1700, 0.03), ("marl", -8, 400, 900, 1900, 0.01), ROCK],
                      BOTTOMS)
    places = {"middle": (12, 11, 0), "rim": (19, 13, 0), "corner": (24, 22, 0), "deep": (12, 11, 4.5)}
    serial = run((0, 0), {}, 1)
    mixed = run((0, 0), {"Solver/Method": "multigrid", "Solver/Coarse levels": "hexahedra"}, 2)
    # Under tetrahedra, the octree's levels solve the last one.
    last = mixed.summary["solver"]["levels"][-1]
    assert last["operator"].startswith("Q1") or "V-cycle over" in last["smoother"]
    for other in (mixed, run((3_512_345.5, -9_876_543.25), {}, 3)):
        assert other.summary["unknowns"] == serial.summary["unknowns"]
        for name in places:
            assert misfit(other[name].motion, serial[name].motion) < 1e-4, name
        for own, reference in zip(other.summary["maps"], serial.summary["maps"]):
            assert own["max"] == pytest.approx(reference["max"], rel=1e-3), own["name"]


def named_place(text):
    return [float(number) for number in re.search(r"east (-?[\d.]+\d), north (-?[\d.]+\d)", text).groups()]


@on_both_shapes
def test_cliff_hole_and_outcrop_are_meshed_and_named(case, element):
    def terrain(x, y):
        return np.where((x == 6) & (y == 4), -9999, np.where(x < 20, 10, 22))

    write_raster(case.folder / "terrain.asc", terrain, (32, 8), 1, (1000, 2000))
    write_raster(case.folder / "soil.asc", lambda x, y: 4 + 0.75 * x, (32, 8), 1, (1000, 2000))
    case.write_layers([("soil", "soil.asc", 150, 400, 1700, 0.02), ("marl", 0, 300, 700, 1900, 0.02), ROCK],
                      BOTTOMS)
    results = case.run({**element, **TERRAIN, "Ground/Origin": "1000, 2000", "Ground/Size": "32, 8",
                        "Discretization/End time": 0.1, "Output/Snapshot every": 0.1,
                        **receivers({"hole": (6, 4, 0), "soil": (2, 4, 0), "outcrop": (13, 4, 0)},
                                    1000, 2000)})
    above_margin = layer_volumes(last_snapshot(results))[:-1]
    assert above_margin.sum() == pytest.approx(8 * (19.5 * 10 + 12.5 * 22), rel=0.04)
    # The soil's bottom rises through the surface at east 1008.
    layers = [set(results.table(f"peak_strain/{name}.csv")["layer"]) for name in ("soil", "outcrop")]
    assert layers == [{0, 1, 3}, {1, 3}]
    assert results.summary["receivers"]["hole"]["elevation"] == pytest.approx(10)
    assert results.summary["solver"]["step_cuts"] == 0
    cliff, = (text for text in results.summary["warnings"] if "a cliff" in text)
    assert named_place(cliff)[0] == pytest.approx(1019.5, abs=2)
    hole, = (text for text in results.summary["warnings"] if "terrain.asc" in text)
    assert "1006" in hole and "2004" in hole


# The terrain, the soil's bottom, changed settings, and what the message must hold.
FAULTS = {
    "model beyond the raster": (lambda x, y: 10, 0, {"Ground/Size": "30, 8"}, ["terrain.asc", "Ground/Size"]),
    "no data": (lambda x, y: np.where(x > 3, -9999, 10), 0, {}, ["terrain.asc", "data"]),
    "bottom in the air": (lambda x, y: 10, 30, {}, ["Ground/Profile", "above"]),
    "periodic slope": (lambda x, y: 10 + x / 4, 0, {"Ground/Sides": "periodic"}, ["periodic", "east 16"]),
    "no bottom file": (lambda x, y: 10, "absent.tif", {}, ["absent.tif"]),
    "receiver under a valley": (lambda x, y: 10 + x, 0, {"Output/Receivers": "well: 0, 0, 25"},
                                ["well", "0 to 18"]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faulty_ground_is_named_once(case, fault):
    terrain, bottom, changes, words = FAULTS[fault]
    write_raster(case.folder / "terrain.asc", terrain, (16, 8))
    case.write_layers([("soil", bottom, 200, 500, 1800, 0), ROCK], BOTTOMS)
    settings = {**TERRAIN, "Ground/Origin": "0, 0", "Ground/Size": "16, 8", **changes}
    message = error_message(case.launch(settings, ranks=2), 2)
    assert [word for word in words if word not in message] == [], message
    assert not case.output.exists()


def test_terrain_in_degrees_gives_the_frame_and_its_run_can_be_repeated(case):
    raster = gdal.GetDriverByName("GTiff").Create(str(case.folder / "dem.tif"), 8, 4, 1, gdal.GDT_Float32)
    raster.SetGeoTransform([15, 5e-5, 0, 60, 0, -5e-5])
    raster.SetProjection("EPSG:4326")
    raster.GetRasterBand(1).WriteArray(100 + np.add.outer(np.arange(4), np.arange(8)) / 4)
    del raster
    first = case.run({"Ground/Terrain": "dem.tif", "Ground/Size": None, "Output/Receivers": None,
                      "Discretization/Highest frequency": 5, "Discretization/End time": 0.2})
    assert "32633" in first.summary["projection"]
    # At 60 degrees north, a degree has 55.8 km along the parallel and 111.4 km along the meridian.
    whole = [8 * 5e-5 * 55800, 4 * 5e-5 * 111400]
    assert np.divide(first.summary["size"], whole) == pytest.approx(0.95, abs=0.05)
    assert first.summary["receivers"]["centre"]["elevation"] == pytest.approx(101.25, abs=0.05)

    elsewhere = case.folder / "another place"
    elsewhere.mkdir()
    process = launch([first.folder / "parameters.prm", "--set", "Output/Directory=again"], elsewhere)
    assert process.returncode == 0, process.stderr
    assert np.array_equal(Results(elsewhere / "again", process)["centre"].motion, first["centre"].motion)


@pytest.mark.skipif(not SHARED.is_dir(), reason=f"there is no {SHARED}")
@pytest.mark.parametrize("name, own, model, place, changes", [
    ("fuji_srtm_epsg6676.tif", 6676, 6676, (138.47, 35.22), {}),
    ("colorado_srtm3.asc", 4326, 32613, (-105.5, 40.15), {"Ground/Input projection": "EPSG:4326"})])
def test_patch_of_real_terrain_runs(case, name, own, model, place, changes):
    path, (east, north) = SHARED / "data" / "terrain" / name, reproject(place, 4326, model)
    (case.folder / "points.csv").write_text(f"name,longitude,latitude,depth\nsite,{place[0]},{place[1]},0\n")
    case.write_layers([("soil", 30, 400, 900, 1900, 0.02), ("rock", "", 1200, 2400, 2400, "")])
    results = case.run({**changes, "Ground/Terrain": path, "Ground/Origin": f"{east - 120}, {north - 120}",
                        "Ground/Size": "240, 240", "Discretization/Highest frequency": 2,
                        "Discretization/Time step": 0.02, "Output/Receivers": "points.csv"})
    site = results.summary["receivers"]["site"]
    assert f"EPSG:{model}" in results.summary["projection"]
    assert [site["east"], site["north"]] == pytest.approx([east, north], rel=0, abs=0.01)
    assert site["elevation"] == pytest.approx(raster_value(path, reproject(place, 4326, own)), abs=3)
    assert results.summary["layers"][0]["volume"] == pytest.approx(240 * 240 * 30, rel=0.01)
    assert results.summary["solver"]["step_cuts"] == 0
    assert 0.3 < site["ratio_to_1d"]["pgv"] < 3
