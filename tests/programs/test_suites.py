"""Suites of records, their statistics, and random profiles."""

import json
import shutil
import signal

import numpy as np
import pytest
from osgeo import gdal

from ground import TETRAHEDRA
from harness import contents, error_message, misfit
from job import Job
from log import LOG, SIDEWAYS, SUITE, WET, write_log, write_suite
from report_page import Page

BLOCK = {"Ground/Size": "3, 3", "Discretization/Allow for softening": "false", **TETRAHEDRA}


@pytest.fixture
def study(column):
    write_log(column)
    column.settings.update(WET)
    column.alone = write_suite(column)
    return column


def motion(folder, name):
    return np.loadtxt(folder / "records" / name / "receivers" / "top.csv", delimiter=",", skiprows=1)[:, 1:]


def statistics(folder):
    return contents(folder / "statistics")


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_suite_of_columns_equals_its_records_one_by_one(study, ranks):
    suite = study.run(SUITE, ranks=ranks)
    assert f"in {ranks} group(s)" in suite.log
    for name, settings in study.alone.items():
        assert np.array_equal(motion(suite.folder, name), study.run(settings)["top"].motion)


def test_suite_of_blocks_equals_its_records_one_by_one_and_sums_up_the_maps(study):
    alone = {name: study.run({**BLOCK, **settings}) for name,
             settings in write_suite(study, (1, 0.5)).items()}
    for ranks in (1, 2, 3):
        folder = study.run({**SUITE, **BLOCK}, ranks=ranks).folder
        for name, results in alone.items():
            assert misfit(motion(folder, name)[:, 3::3], results["top"].motion[:, 3::3]) < 1e-3
    logarithms = np.log([gdal.Open(str(own.folder / "maps" / "pgv.tif")).ReadAsArray()
                         for own in alone.values()])
    for name, values in [("pgv", np.exp(logarithms.mean(axis=0))),
                         ("pgv_sigma", logarithms.std(axis=0, ddof=1))]:
        assert gdal.Open(str(folder / "statistics" / "maps" / f"{name}.tif")).ReadAsArray() == pytest.approx(
            values, rel=2e-3)


def test_statistics_are_those_of_the_records(study):
    suite = study.run(SUITE)
    spectra, inputs = ([suite.table(f"records/quake {k}/{file}")[name]
                        for k, name in enumerate(["psa_x", "rotd50", "psa_x"])]
                       for file in ("spectra/top.csv", "input_spectrum.csv"))
    table = suite.table("statistics/spectra/top.csv")
    assert table["geometric_mean"] == pytest.approx(np.exp(np.log(spectra).mean(axis=0)), rel=1e-5)
    assert table["sigma_ln"] == pytest.approx(np.log(spectra).std(axis=0, ddof=1), rel=1e-4)
    assert table["mean"] == pytest.approx(np.mean(spectra, axis=0), rel=1e-5)
    assert table["amplification"] == pytest.approx(np.exp(np.log(np.divide(spectra, inputs)).mean(axis=0)),
                                                   1e-5)
    for name in ("strain", "stress", "csr", "acceleration"):
        peaks = [suite.table(f"records/quake {k}/peak_strain/top.csv")[name] for k in range(3)]
        assert suite.table("statistics/profiles/top.csv")[name] == pytest.approx(
            np.exp(np.log(peaks).mean(axis=0)), rel=1e-6)


@pytest.mark.parametrize("model, which, ranks", [({"Variation/Profiles": 30}, signal.SIGKILL, (1, 3)),
                                                 (BLOCK, signal.SIGKILL, (2, 1)),
                                                 (BLOCK, signal.SIGTERM, (1, 2))])
def test_stopped_suite_resumes_without_repeating_a_record(study, model, which, ranks):
    whole = study.run({**SUITE, **model})
    finished = study.output / "records" / "quake 0" / "summary.json"
    with Job(study, {**SUITE, **model}, ranks=ranks[0]) as job:
        job.wait_until(lambda: finished.exists() and finished.stat().st_size > 0)
        job.send(which, job.ranks())
        assert job.result().returncode != 0
    written = finished.stat().st_mtime_ns
    resumed = study.run({**SUITE, **model, "Output/Directory": "output"}, ["--resume"], ranks[1])
    assert finished.stat().st_mtime_ns == written
    assert resumed.table("statistics/spectra/top.csv")["mean"] == pytest.approx(
        whole.table("statistics/spectra/top.csv")["mean"], rel=1e-3 if model == BLOCK else 0)


def test_resume_takes_a_new_record_and_refuses_a_changed_one(study):
    in_place = {**SUITE, "Output/Directory": "output"}
    study.run(in_place)
    write_suite(study, (1, 0.5, 1.5, 2))
    assert "of which 1 are to run" in study.run(in_place, ["--resume"]).log
    before = contents(study.output)
    write_suite(study, (1, 0.6))
    assert "'quake 1'" in error_message(study.launch(SUITE, ["--resume"]), 2)
    assert "--overwrite" in error_message(study.launch(SUITE), 2)
    assert contents(study.output) == before
    study.run(in_place, ["--overwrite"])
    assert sorted(path.parent.name for path in study.output.glob("records/*/summary.json")) == ["quake 0",
                                                                                                "quake 1"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_failed_record_loses_no_other(study, ranks):
    blocked = study.output / "records" / "quake 1" / "summary.json"
    blocked.mkdir(parents=True)
    assert "'quake 1'" in error_message(study.launch(SUITE, ranks=ranks), 1)
    records = json.loads((study.output / "summary.json").read_text())["suite"]["records"]
    assert [record["failure"] is None for record in records] == [True, False, True]
    assert (study.output / "statistics" / "spectra" / "top.csv").is_file()
    shutil.rmtree(blocked)
    assert "of which 1 are to run" in study.run({**SUITE, "Output/Directory": "output"}, ["--resume"]).log
    assert statistics(study.output) == statistics(study.run(SUITE).folder)


def test_records_are_scaled_to_the_target(study):
    periods = np.geomspace(0.1, 1, 50)
    (study.folder / "target.csv").write_text("Period (s);Sa (g)\n0;0,1\n0,05;0,5\n2;0,0125\n")
    write_suite(study, (1, 1, 2))
    suite = study.run({**SUITE, "Input motion/Target spectrum": "target.csv", "Discretization/End time": 2,
                       "Input motion/Target periods": "0.1, 1",
                       "Output/Periods": ", ".join(map(str, periods))})
    target = 9.80665 * 0.025 / periods
    assert suite.table("statistics/input_spectrum.csv")["target"] == pytest.approx(target)
    for k, scale in enumerate([1, 1, 2]):
        spectrum = suite.table(f"records/quake {k}/input_spectrum.csv")["horizontal"]
        assert np.exp(np.log(spectrum / target).mean()) == pytest.approx(scale, rel=2e-3)


def test_all_faults_are_listed_before_the_first_record_runs(study):
    write_log(study,
              [("sand", 3, 150, 18, "Darendelli"), ("clay", 15, 130, 17, "Darendeli", 30, 2, 2), LOG[-1]])
    (study.folder / "r1.csv").unlink()
    (study.folder / "r2.csv").write_text("no record")
    (study.folder / "target.csv").write_text("period,psa\n0.1,3\n1,2\n")
    message = error_message(study.launch({**SUITE, "Input motion/Target spectrum": "target.csv",
                                          "Input motion/Target periods": "0.1, 3"}, ranks=2), 2)
    for words in ("5 faults", "'Darendelli' is unknown", "strength of layer 'clay'", "r1.csv", "r2.csv",
                  "does not cover"):
        assert words in message
    assert not study.output.exists()


@pytest.mark.parametrize("table, words", [
    ("name,east\na,r0.csv\nA,r1.csv", "letter case"),
    ("name,east,nort\na,r0.csv,r1.csv", "'nort' is unknown"),
    ("name,east\na,", "names no file"), ("name,east,scale\na,r0.csv,0", "other than 0"),
    ("name,east", "no rows")])
def test_bad_suite_is_refused(study, table, words):
    (study.folder / "suite.csv").write_text(table + "\n")
    assert words in error_message(study.launch(SUITE), 2)


def test_random_profiles_follow_their_seed_and_toros_model(study):
    rows = [(f"layer {k}", 4, 250, 19, "Seed-Idriss sand") for k in range(3)]
    write_log(study, [*rows, ("rock", "", 300, 22)])
    varied = {**SIDEWAYS, "Variation/Profiles": 600, "Variation/Vs sigma": 0.2,
              "Discretization/End time": 0.3,
              "Discretization/Highest frequency": 3, "Output/Periods": 0.3}
    first, again, other = (study.run({**varied, "Variation/Seed": seed}) for seed in (1, 1, 2))
    assert statistics(first.folder) == statistics(again.folder) != statistics(other.folder)
    speeds = first.table("records/record/variation/peak_strain.csv")["vs"].reshape(600, -1)
    logarithms = np.log(speeds[:, [0, speeds.shape[1] // 2, -1]] / 250)
    assert logarithms.mean(axis=0) == pytest.approx([0] * 3, abs=0.03)
    assert logarithms.std(axis=0) == pytest.approx([0.2] * 3, rel=0.1)
    of_depth = 0.98 * (np.array([4, 8]) / 200) ** 0.344
    assert np.diag(np.corrcoef(logarithms.T), 1) == pytest.approx(
        of_depth + (1 - of_depth) * 0.99 * np.exp(-4 / 3.9), abs=0.08)


def test_report_shows_the_whole_study_and_keeps_names_as_text(study):
    (study.folder / "suite.csv").write_text('name,east\n<b>/../a,r0.csv\nb,"record.csv, north"\n')
    suite = study.run({**SUITE, "Variation/Profiles": 3, "Output/Report": "true"})
    page = Page(suite.folder)
    assert "could not be drawn" not in page.text and "<b>/../a" in page.text
    assert "Equivalent linear" in page.text
    assert {"Spectra of the input motions", "Mean and scatter of the spectra", "Implied strength with depth",
            "Mean and scatter of the amplification",
            "Mean and scatter of the peaks with depth"} <= set(page.figures)
    assert len(list(suite.folder.glob("records/*/summary.json"))) == 2


def test_overwrite_spares_other_results_under_records(study):
    study.run({**study.alone["quake 0"], "Output/Directory": "output/records/mine"})
    before = contents(study.output / "records" / "mine")
    for _ in range(2):
        study.run({**SUITE, "Output/Directory": "output"}, ["--overwrite"])
    assert contents(study.output / "records" / "mine") == before


def test_results_in_a_records_folder_need_overwrite(study):
    study.run({**study.alone["quake 0"], "Output/Directory": "output/records/quake 1"})
    before = contents(study.output)
    assert "--overwrite" in error_message(study.launch(SUITE), 2)
    assert contents(study.output) == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_earlier_results_stay_until_a_record_can_start(study, ranks):
    in_place = {**SUITE, **BLOCK, "Discretization/End time": 0.1, "Output/Directory": "output"}
    study.run(in_place)
    before = contents(study.output)
    hopeless = {"Solver/Iteration limit": 1, "Solver/Tolerance": 1e-14, "Input motion/Scale": 1000}
    assert "earlier results are kept" in error_message(
        study.launch({**in_place, **hopeless}, ["--overwrite"], ranks), 1)
    assert contents(study.output) == before
    write_suite(study, (2,))
    study.run(in_place, ["--overwrite"], ranks)
    assert len(list(study.output.glob("records/*/summary.json"))) == 1


def test_resume_refuses_a_record_that_changes_the_mesh(study):
    in_place = {**SUITE, **TETRAHEDRA, "Discretization/End time": 0.1, "Output/Directory": "output"}
    write_suite(study, (0.01,))
    study.run(in_place)
    write_suite(study, (0.01, 10))
    assert "strongest record" in error_message(study.launch(in_place, ["--resume"]), 2)
