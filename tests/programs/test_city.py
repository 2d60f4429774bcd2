"""city_response: buildings against oscillators and the sway-rocking formula, and untidy footprints."""

import json
import math

import numpy as np
import pytest

from district import City, box, column, table
from harness import BIN, RECORD_STEP, ROOT, SHARED, Results, execute, misfit, pulses
from report_page import Page
from viewers import point_values, points_of, read


@pytest.fixture
def city(tmp_path):
    return City(tmp_path)


def oscillator_peak(period):
    """The largest displacement east or north under the pulses at 5 % damping, from the frequency domain."""
    step, omega = 0.001, 2 * np.pi / period
    w = 2 * np.pi * np.fft.rfftfreq(1 << 16, step)[:, None]
    ground = np.fft.rfft(pulses(step * np.arange(1 << 16))[:, :2], axis=0)
    return np.abs(np.fft.irfft(ground / (omega ** 2 - w ** 2 + 0.1j * omega * w), axis=0)).max()


def test_elastic_one_storey_buildings_on_rock_give_the_response_spectrum(city):
    periods = [0.15, 0.3, 0.6, 1.2]
    city.write_layers([("rock", 5, 3000, 5500, 2700, 0), ("rock", "", 3000, 5500, 2700, "")])
    city.write_features([(box(1002 + 9 * k, 2010, 7, 7),
                          {"height": 4, "storeys": 1, "type": "elastic", "period": period})
                         for k, period in enumerate(periods)])
    results = city.run({"Input motion/Kind": "within", "Discretization/Time step": 0.002,
                        "Discretization/End time": 1,
                        "Discretization/Cell size": 20})
    assert 4 * column(results, "drift") == pytest.approx([oscillator_peak(period) for period in periods],
                                                         rel=0.01)


def test_two_way_coupling_tends_to_one_way_as_the_mass_vanishes(city):
    masses = [2000, 200, 20]
    differences = []
    for mass in masses:
        city.write_features([(box(1012, 2013, 15, 12), {"storeys": 4, "floor_mass": mass})])
        if not differences:
            one_way = city.run({"Buildings/Coupling": "one way"})
        two_way = city.run()
        differences.append([abs(column(two_way, "drift")[0] / column(one_way, "drift")[0] - 1),
                            misfit(two_way["middle"].velocity, one_way["middle"].velocity)])
    assert min(differences[0]) > 0.02
    assert np.all(np.array(differences[2]) < 0.03 * np.array(differences[0]))


def test_the_period_lengthens_by_sway_and_rocking_and_converges_with_the_cells(city):
    side, height, period, mass = 10, 8, 0.6, 9000 * 100
    city.write_features([(box(1015, 2015, side, side), {
        "height": height, "storeys": 1, "type": "elastic", "period": period, "floor_mass": 9000,
        "damping": 0.005})])
    city.write_layers([("clay", 20, 100, 200, 1500, 0), ("clay", "", 100, 200, 1500, "")])
    time = RECORD_STEP * np.arange(161)
    city.write_record(np.outer(np.sin(np.pi * time / 0.8) ** 2 * np.sin(2 * np.pi * time / 0.8), [1, 0, 0]))

    def ringing_period(cell):
        run = city.run({"Discretization/Cell size": cell, "Discretization/End time": 3.4,
                        "Discretization/Time step": 0.02,
                        "Output/Receivers": "edge: 1024, 2020, 0", "Input motion/Kind": "within"})
        late = run["edge"].time > 1
        time, rocking = run["edge"].time[late], run["edge"].displacement[late, 2]
        trials = np.linspace(0.5, 1.2, 1401)
        fits = [np.linalg.lstsq(np.column_stack([np.sin(2 * np.pi * time / t), np.cos(2 * np.pi * time / t)]),
                                rocking, rcond=None)[1][0] for t in trials]
        return trials[np.argmin(fits)]

    # A rigid square on a half-space, after Pais and Kausel (1988).
    modulus, poisson, half = 1500 * 100 ** 2, 1 / 3, side / 2
    sway, rocking = 9.2 * modulus * half / (2 - poisson), 4.0 * modulus * half ** 3 / (1 - poisson)
    stiffness = mass * (2 * np.pi / period) ** 2
    expected = period * np.sqrt(1 + stiffness / sway + stiffness * height ** 2 / rocking)
    coarse, medium, fine = (ringing_period(cell) for cell in (10, 5, 2.5))
    assert expected > 1.3 * period
    assert fine == pytest.approx(expected, rel=0.05)
    assert abs(fine - medium) < 0.5 * abs(medium - coarse)


def test_a_heavy_tower_across_ranks_gives_one_answer_with_every_solver(city):
    city.write_layers([("clay", 10, 80, 800, 1500, 0.03, 0.2, 0.002), ("rock", "", 500, 1500, 2000, "")])
    city.write_features([(box(1008, 2009, 25, 22), {"id": "tower", "height": 300, "floor_mass": 3000}),
                         (box(1002, 2002, 1.5, 1.5), {"id": "mast", "height": 60})])
    short = {"Discretization/End time": 0.4}
    first = city.run(short)
    for changes, ranks in [({}, 3), ({"Solver/Method": "amg"}, 2), ({"Solver/Method": "direct"}, 1),
                           ({"Solver/Method": "multigrid", "Solver/Cycle": "multiplicative"}, 1)]:
        other = city.run(short | changes, ranks=ranks)
        assert other.summary["solver"]["step_cuts"] == 0
        assert misfit(other["middle"].velocity, first["middle"].velocity) < 1e-3
        for name in ("drift", "roof_acceleration"):
            assert column(other, name) == pytest.approx(column(first, name), rel=2e-3)


def test_every_footprint_is_accounted_for_and_its_mass_counted_once(city):
    def one(name, shape, height=10):
        return shape, {"id": name, "height": height, "storeys": None if height is None else 1,
                       "floor_mass": 1000}

    city.write_features([
        one("plain", box(1001, 2001, 6, 6)), one("twin", box(1001, 2001, 6, 6)),
        one("tall", box(1010, 2001, 6, 6), 12), one("overlap", box(1013, 2001, 6, 6)),
        one("bow-tie", [[1001, 2010], [1007, 2016], [1007, 2010], [1001, 2016], [1001, 2010]]),
        one("courtyard",
            {"type": "Polygon", "coordinates": [box(1010, 2010, 10, 10), box(1013, 2013, 4, 4)]}),
        one("pair",
            {"type": "MultiPolygon", "coordinates": [[box(1025, 2001, 4, 4)], [box(1032, 2001, 4, 4)]]}),
        one("=no <height>", box(1025, 2025, 5, 5), None), one("outside", box(1100, 2001, 5, 5)),
        one("nowhere", None)])
    results = city.run({"Discretization/End time": 0.3, "Output/Snapshot every": 0.3,
                        "Output/Report": "true", "Buildings/Default height": "none"}, ranks=2)
    rows = table(results)
    statuses = ["ok", "dropped", "ok", "repaired", "repaired", "ok", "ok", "dropped", "dropped", "dropped"]
    assert [row["status"] for row in rows] == statuses
    assert all(row["reason"] for row in rows if row["status"] != "ok")
    assert [row["id"] for row in rows] == ["plain", "twin", "tall", "overlap", "bow-tie", "courtyard", "pair",
                                           "'=no <height>", "outside", "nowhere"]
    assert sum(float(row["mass"] or 0) for row in rows) == pytest.approx(1000 * (36 + 36 + 18 + 18 + 84 + 32))
    assert sum(results.summary["buildings"]["damage"].values()) == 6
    assert "district statistic" in (results.folder / "report.html").read_text()

    shells = read(results.folder / "snapshots" / "buildings_0001.vtu")
    assert shells.GetBounds() == pytest.approx((1001, 1036, 2001, 2020, 0, 12))
    feet = points_of(shells)[:, 2] == 0
    moved = point_values(shells, "displacement")[feet]
    assert moved.mean(axis=0) == pytest.approx(results["middle"].displacement[-1], abs=3e-4)


def test_damage_is_given_as_probabilities_and_expected_counts(city):
    city.write_features([(box(1002 + 12 * k, 2010, 9, 9), {"height": height})
                         for k, height in enumerate([4, 7, 10])] + [(None, {"height": 5})])
    results = city.run({"Input motion/Scale": 3, "Output/Snapshot every": 0.6, "Discretization/End time": 0.6,
                        "Output/Report": "true"}, ranks=2)
    *rows, dropped = table(results)
    states = ["slight", "moderate", "extensive", "complete"]
    reached = np.array([[float(row[f"p_{state}"]) for state in states] for row in rows])
    assert reached == pytest.approx(np.array([[
        (1 + math.erf(math.log(float(row["drift"]) / median) / 0.4 / math.sqrt(2))) / 2
        for median in (0.005, 0.01, 0.03, 0.08)] for row in rows]))
    assert np.any((reached > 0.05) & (reached < 0.95)) and dropped["p_slight"] == ""

    expected = results.summary["buildings"]["expected_damage"]
    assert list(expected) == ["none", *states]
    assert list(expected.values()) == pytest.approx(-np.diff([3, *reached.sum(axis=0), 0]))
    assert f"{expected['slight']:.1f} slight" in results.log
    features = json.loads((results.folder / "buildings.geojson").read_text())["features"]
    assert [feature["properties"]["p_moderate"] for feature in features] == [*reached[:, 1], None]
    shells = read(results.folder / "snapshots" / "buildings_0001.vtu")
    assert shells.GetCellData().GetArray("p_slight").GetRange()[1] == pytest.approx(reached[:, 0].max())
    page = Page(results.folder)
    district, by_type, *_ = page.tables["buildings"]
    assert district[0][1:] == by_type[0][1:]
    assert [float(cell) for cell in district[0][2:7]] == pytest.approx(list(expected.values()), abs=0.051)
    assert "Map of the probability of damage" in page.figures


def test_a_footprint_in_degrees_keeps_its_area_and_its_place(city):
    # The lengths of a degree at 60 N on WGS 84.
    ring = box(9, 60, 20 / 55800.0, 10 / 111412.3)
    city.write_features([(ring, {"height": 9})])
    results = city.run({"Ground/Origin": None, "Ground/Size": None, "Output/Receivers": None,
                        "Buildings/Margin": 10,
                        "Discretization/End time": 0.02})
    assert "UTM zone 32N" in results.summary["projection"] and "UTM zone 32N" in results.log
    assert column(results, "area") == pytest.approx([200], rel=2e-3)
    assert results.summary["size"] == pytest.approx([40, 30], abs=2)
    feature, = json.loads((results.folder / "buildings.geojson").read_text())["features"]
    corners = np.reshape(feature["geometry"]["coordinates"], (-1, 2))
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([*ring[0], *ring[2]], abs=2e-7)

    again = execute([BIN / "city_response", results.folder / "parameters.prm", "--set",
                     "Output/Directory=again"], city.folder)
    assert table(Results(city.folder / "again", again)) == table(results)


def test_footprints_meet_terrain_only_on_a_known_datum(city):
    city.write_features([(box(121, 25, 1e-4, 1e-4), {"height": 9})])
    (city.folder / "dem.asc").write_text(
        "ncols 2\nnrows 2\nxllcorner 249000\nyllcorner 2764500\ncellsize 1000\n5 5\n5 5\n")
    changes = {"Ground/Origin": None, "Ground/Size": None, "Output/Receivers": None, "Buildings/Margin": 10,
               "Ground/Projection": "EPSG:3828", "Discretization/End time": 0.02}
    process = city.launch(changes | {"Ground/Terrain": "dem.asc", "Ground/Input projection": "EPSG:3828"})
    assert process.returncode == 2 and "No datum shift" in process.stderr
    assert "no datum shift" in city.run(changes).log


def test_attributes_override_a_type_only_on_request(city):
    city.write_features([(box(1001, 2001, 10, 10), {"height": 12, "period": 3, "strength (%)": 5})])
    short = {"Discretization/End time": 0.02, "Discretization/Cell size": 20}
    plain = city.run(short | {"Buildings/Overrides": None})
    assert column(plain, "period") == pytest.approx([0.108 * 12 ** 0.72])
    assert "Buildings/Overrides = period, strength" in plain.log
    chosen = city.run(short | {"Buildings/Overrides": "Period, strength"})
    assert column(chosen, "period") == [3] and "Overrides" not in chosen.log


def test_an_openstreetmap_extract_keeps_its_buildings(city):
    city.write_features([(box(1001 + 7 * k, 2001, 6, 6), tags) for k, tags in enumerate([
        {"building": "yes", "height": "15 m"}, {"building": "house", "building:levels": "1;2"},
        {"building": "yes"}, {"building": "train_station", "location": "underground", "height": 9},
        {"building": "yes", "height": 8, "StructureType": "W1"}])])
    short = {"Discretization/End time": 0.02, "Discretization/Cell size": 20}
    rows = table(city.run(short))
    assert [row["height"] for row in rows] == ["15", "6.6", "8", "", "8"]
    assert "assumed" in rows[2]["reason"] and rows[3]["reason"] == "underground" and rows[4]["type"] == "wood"
    assert table(city.run(short | {"Buildings/Default height": 5}))[2]["height"] == "5"

    literal = table(city.run(short | {
        "Buildings/Height field": "height, none", "Buildings/Storeys field": "storeys, none",
        "Buildings/Type field": "StructureType", "Buildings/Type codes": "none",
        "Buildings/Default height": "none", "Buildings/Screening": "false"}))
    assert [row["height"] for row in literal] == ["15", "", "", "9", "8"]
    assert literal[4]["type"] == "concrete frame low"


@pytest.mark.parametrize("changes, words", [
    ({"Buildings/Overrides": "period"}, "no field for period"), ({"Buildings/Overrides": "age"}, "'age'"),
    ({"Buildings/Default height": "0"}, "1 to 1000"), ({"Buildings/Length unit": "kg"}, "'kg'"),
    ({"Buildings/Damping": "5"}, "Buildings/Damping"), ({"Buildings/Type codes": "1: igloo"}, "'igloo'"),
    ({"Buildings/Height field": "none"}, "Buildings/Default height"),
    ({"Buildings/Footprints": None}, "Buildings/Footprints"), ({"Buildings/Height field": "hoehe"}, "hoehe"),
    ({"Ground/Size": "40, 0"}, "section"),
    ({"Ground/Origin": "0, 0", "Output/Receivers": None}, "no footprint")])
def test_bad_input_is_refused_before_any_output(city, changes, words):
    city.write_features([(box(1001, 2001, 6, 6), {"height": 9})])
    process = city.launch(changes)
    assert process.returncode == 2 and words in process.stderr and not city.output.exists()


@pytest.mark.skipif(not SHARED.is_dir(), reason=f"there is no {SHARED}")
@pytest.mark.parametrize("name, count",
                         [("lorient_buildings.shp", 1701), ("tokyo_otemachi_plateau.geojson", 3489)])
def test_real_districts_run_as_they_are(city, name, count):
    results = city.run({"Buildings/Footprints": SHARED / "data" / "city" / name, "Ground/Origin": None,
                        "Ground/Size": None,
                        "Output/Receivers": None, "Discretization/Cell size": 150,
                        "Discretization/End time": 0.1})
    assert len(table(results)) == count and results.summary["buildings"]["dropped"] <= 3
    assert all(float(row["drift"]) > 0 for row in table(results) if row["status"] != "dropped")


@pytest.mark.parametrize("name, end", [("city_response", 0.05), ("fault_to_city", 0.1)])
def test_the_examples_start(tmp_path, name, end):
    process = execute([BIN / "city_response", ROOT / "parameter_files" / f"{name}.prm", "--set",
                       "Output/Directory=out",
                       "--set", f"Discretization/End time={end}", "--set", "Output/Snapshot every=0",
                       "--set", "Output/Report=false"], tmp_path)
    assert process.returncode == 0, process.stderr
    assert Results(tmp_path / "out", process).summary["buildings"]["ok"] == 258


def test_risk_tools_get_each_storeys_demands_and_the_motion_of_the_base(city):
    city.write_layers([("rock", 5, 3000, 5500, 2700, 0), ("rock", "", 3000, 5500, 2700, "")])
    city.write_features([(box(1002, 2010, 7, 7),
                          {"height": 4, "storeys": 1, "type": "elastic", "period": 0.3}),
                         (box(1022, 2010, 9, 9), {"storeys": 3, "YearBuilt": 1960})])
    (city.folder / "suite.csv").write_text(
        'name,east,scale\na,"record.csv, east",1\nb,"record.csv, east",2\n')
    suite = city.run({**{f"Input motion/{axis}": None for axis in ("East", "North", "Up")},
                      "Output/Report": "true",
                      "Input motion/Suite": "suite.csv", "Input motion/Kind": "within",
                      "Buildings/Code level": "1941: low; 1975: high", "Discretization/Cell size": 20,
                      "Discretization/Time step": 0.002, "Discretization/End time": 1}, ranks=3)
    shed, house = ([line.split(",") for line in (suite.folder / "statistics" / "demands" / f"{row}.csv")
                    .read_text().splitlines()] for row in (0, 1))
    assert shed[:2] == [["", *(f"1-{kind}-{axis}" for axis in "12" for kind in ("PFA-0", "PFA-1", "PID-1"))],
                        ["Units", *["mps2", "mps2", "rad"] * 2]]
    first, second = np.array(shed[2:], float)
    assert [first[0], second[0]] == [0, 1] and second[1:4] == pytest.approx(2 * first[1:4], rel=1e-3)

    suite.folder /= "records/a"
    psa = suite.table("input_spectrum.csv")
    psa = psa["psa_x"][psa["period"] == 0.3][0]
    assert first[1:4] == pytest.approx([2, psa, psa * (0.3 / 2 / np.pi) ** 2 / 4], rel=0.02)
    assert [column(suite, name)[0] for name in ("pga", "psa")] == pytest.approx([2, psa], rel=0.02)
    assert [row["code_level"] for row in table(suite)] == ["high", "low"]
    assert max(float(value) for name, value in zip(house[0], house[2]) if "PID" in name) == pytest.approx(
        column(suite, "drift")[1], rel=1e-5)
    page = Page(suite.folder.parents[1])
    assert "could not be drawn" not in page.text and "buildings" in page.sections
    assert page.paths("Map of pgv", "stroke: #ffffff; stroke-width: 0.3")
