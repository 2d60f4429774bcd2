"""What a run writes, and what it must leave alone."""

import numpy as np
import pytest

from harness import YIELDING, Results, contents, error_message, launch

HERE = {"Output/Directory": "output"}


def test_summary_and_receiver_file_describe_the_run(case):
    results = case.run({"Ground/Size": "4, 4", "Discretization/Cell size": 2, "Output/Receivers": None})
    summary, centre = results.summary, results["centre"]
    assert summary["cells"] == 6 * 2 * 2 * 4
    assert summary["unknowns"] == 3 * 5 * 5 * 9
    assert [summary[key] for key in ("steps", "time_step", "ranks", "resumed_at")] == [120, 0.005, 1, 0]
    assert summary["simd_lanes"] in (4, 8, 16)
    assert {"setup", "stepping"} <= summary["seconds"].keys()
    assert summary["peak_memory_bytes"] > 8 * summary["unknowns"]
    assert summary["solver"]["iterations"] > 0
    assert results.warnings_but_of_the_end() == []

    entry = summary["receivers"]["centre"]
    assert [entry["east"], entry["north"], entry["depth"]] == [2, 2, 0]
    for field in ("acceleration", "velocity", "displacement"):
        assert entry[f"peak_{field}"] == pytest.approx(np.abs(getattr(centre, field)).max(axis=0))
    lines = (results.folder / "receivers" / "centre.csv").read_text().splitlines()
    assert lines[0] == "time,ax,ay,az,vx,vy,vz,ux,uy,uz"
    assert centre.time == pytest.approx(0.005 * np.arange(121))


def test_check_describes_the_model_and_writes_nothing(case):
    process = case.launch(options=["--check"])
    assert process.returncode == 0, process.stderr
    assert all(word in process.stdout for word in ("soil", "resolves (Hz)", "unknowns", "memory"))
    assert not case.output.exists()
    assert "Kind" in error_message(case.launch({"Input motion/Kind": None}, ["--check"]), 2)


@pytest.mark.parametrize("ranks", [1, 2])
def test_results_are_kept_without_overwrite(case, ranks):
    case.run(HERE)
    before = contents(case.output)
    assert "--overwrite" in error_message(case.launch({"Input motion/Scale": 2}, ranks=ranks), 2)
    assert contents(case.output) == before


def test_overwrite_removes_only_earlier_results(case):
    case.settings["Ground/Size"] = "4, 0"
    case.run({**HERE, "Output/Receivers": "old: 0, 0, 0", "Output/Snapshot every": 0.2})
    foreign = {"notes.txt": b"one", "receivers/measured.csv": b"two", "snapshots/view.png": b"three"}
    for name, content in foreign.items():
        (case.output / name).write_bytes(content)
    case.run(HERE, ["--overwrite"])
    after = {name: content for name, content in contents(case.output).items() if not name.startswith(".")}
    assert foreign.items() <= after.items()
    assert after.keys() - foreign.keys() == {
        "parameters.prm", "summary.json", "input_motion.csv", "soil_curves.csv", "damping_curves.csv",
        "convergence.csv", "surface.vtu", "input_spectrum.csv",
        *(f"checkpoints/step_00000120/{name}" for name in ("manifest", "piece_0.bin")),
        *(f"{kind}/top.csv" for kind in ("receivers", "columns", "spectra", "fourier", "ratios",
                                         "stress_strain", "peak_strain")),
        *(f"maps/{name}.tif" for name in ("pga", "pgv", "pga_vertical", "arias", "si", "jma_intensity",
                                          "rotd50_0.3s", "rotd50_1s"))}


def test_foreign_file_in_the_way_is_never_replaced(case):
    case.output.mkdir()
    (case.output / "summary.json").write_bytes(b"mine")
    assert "summary.json" in error_message(case.launch(options=["--overwrite"]), 2)
    assert contents(case.output) == {"summary.json": b"mine"}


def test_folder_with_other_files_needs_no_overwrite(case):
    record = (case.folder / "record.csv").read_bytes()
    assert len(case.run({"Output/Directory": "."})["top"].time) == 121
    assert (case.folder / "record.csv").read_bytes() == record


def test_effective_parameters_repeat_the_run_from_elsewhere(case):
    case.write_layers(YIELDING)
    (case.folder / "points.csv").write_text("name,east,north,depth\nwell,0,0,3\n")
    first = case.run({"Output/Receivers": "points.csv", "Discretization/End time": None,
                      "Discretization/Highest frequency": 7}, ["--set", "Input motion/Scale=0.7"])
    elsewhere = case.folder / "another place"
    elsewhere.mkdir()
    process = launch([first.folder / "parameters.prm", "--set", "Output/Directory=again"], elsewhere)
    assert process.returncode == 0, process.stderr
    assert np.array_equal(Results(elsewhere / "again", process)["well"].motion, first["well"].motion)


def test_odd_receiver_names_stay_apart_and_inside_the_folder(case):
    names = ["deep well", "地表", "B1/2", "B1%2F2", "../up", ".hidden", "a\\b", "no. #7"]
    rows = [f'"{name}",0,0,{depth}' for depth, name in enumerate(names)]
    (case.folder / "points.csv").write_text("\n".join(["name,east,north,depth", *rows]), encoding="utf-8")
    results = case.run({"Output/Receivers": "points.csv"})
    entries = results.summary["receivers"]
    assert {name: entry["depth"] for name, entry in entries.items()} == dict(zip(names, range(8)))
    assert entries["deep well"]["file"] == "receivers/deep well.csv"
    assert {results.folder / entry["file"] for entry in entries.values()} == set(
        (results.folder / "receivers").iterdir())
    assert len({results[name].motion.tobytes() for name in names}) == len(names)


def test_overwrite_spares_a_result_that_the_run_reads(case):
    case.run({"Output/Directory": "output"})
    before = contents(case.output)
    again = {"Input motion/East": "output/receivers/top.csv, ax"}
    assert "which this run reads" in error_message(case.launch(again, ["--overwrite"]), 2)
    assert contents(case.output) == before


def test_a_setting_without_effect_is_named(case):
    warnings = case.run({"Solver/Low-rank threshold": 1e-4}).summary["warnings"]
    assert any("no effect" in warning for warning in warnings)
