"""report.html stands alone and keeps users' text as text, and no run fails for want of it."""

import json
import shutil
import sys

import numpy as np
import pytest

import harness
from harness import ROCK, YIELDING, contents
from report_page import Page, write_report

REPORT = {"Output/Report": "true"}
# Markup, a formula that matplotlib would reject, and letters that its font lacks.
LAYER, RECEIVER = "<script>$\\oops$粘土", "<img src=x>$^$"
SECTIONS = ["summary", "inputs", "profile", "soil", "resolution", "motion", "receivers", "maps",
            "convergence", "run"]


@pytest.fixture(scope="module")
def results(module_case):
    module_case.write_layers([(LAYER, *YIELDING[0][1:]), YIELDING[1], ROCK])
    return module_case.run({**REPORT, "Ground/Size": "6, 6", "Output/Receivers": f"{RECEIVER}: 3, 3, 2",
                            "Discretization/Allow for softening": "false", "Input motion/Scale": 12})


@pytest.fixture
def copy(results, tmp_path):
    return shutil.copytree(results.folder, tmp_path / "copy")


def change_summary(folder, **changes):
    path = folder / "summary.json"
    path.write_text(json.dumps({**json.loads(path.read_text(encoding="utf-8")), **changes}))


def test_report_has_its_sections_and_the_values_of_the_run(results):
    page = Page(results.folder)
    assert page.sections == SECTIONS
    assert "could not be drawn" not in page.text
    assert {"Achieved and target soil curves and damping", "Response spectra", "Fourier amplification",
            "Ratio of 3D to 1D response spectra", "Peak shear strain with depth", "Stress-strain loop",
            "Map of pgv", "Implied strength with depth"} <= set(page.figures)
    peaks = [float(label.split()[1]) for label in page.labels("Histories of acceleration and velocity")
             if label.startswith("peak ")]
    assert sorted(peaks) == pytest.approx(sorted(np.abs(results[RECEIVER].motion[:, :6]).max(axis=0)), 0.01)


@pytest.mark.parametrize("integrator", ["implicit", "explicit"])
def test_only_implicit_steps_have_their_iterations_plotted(copy, integrator):
    change_summary(copy, integrator=integrator, receivers={}, maps=[])
    assert write_report(copy).returncode == 0
    assert ("Iterations per step" in Page(copy).figures) == (integrator == "implicit")


def test_spectra_are_shaded_where_the_softened_soil_is_unresolved(results):
    softened = results.summary["layers"][0]["softened_frequency"]
    assert softened < 0.9 * results.summary["highest_frequency"]
    page = Page(results.folder)
    spectra, = results.folder.glob("spectra/*.csv")
    periods = results.table(spectra)["period"][[0, -1]]
    for figure in ("Response spectra", "Response spectra of the receivers",
                   "Ratio of 3D to 1D response spectra"):
        band, = page.paths(figure, "fill: #e6e8ec")
        # A curve runs from the first period to the last, on a logarithmic axis.
        curve = page.paths(figure, "stroke: #0072b2")[0]
        ends = np.interp([band[:, 0].min(), band[:, 0].max()], curve[[0, -1], 0], np.log(periods))
        assert np.exp(ends) == pytest.approx([periods[0], 1 / softened], rel=0.01), figure


def test_report_needs_no_other_file(results):
    page = Page(results.folder)
    links = [value for _, values in page.elements for key, value in values.items() if key in ("src", "href")]
    links += [value for figure in page.figures.values() for node in figure.iter()
              for key, value in node.attrib.items() if key.endswith("href")]
    assert [link for link in links if not link.startswith(("#", "data:"))] == []
    assert "url(" not in page.text and "@import" not in page.text


def test_names_stay_text(results):
    page = Page(results.folder)
    assert "script" not in dict(page.elements)
    assert LAYER in page.text and RECEIVER in page.text
    assert LAYER in page.labels("Resolved frequency by layer") and RECEIVER in page.labels("Map of pgv")


@pytest.mark.parametrize("fault", ["no Python", "no matplotlib"])
def test_run_succeeds_with_a_warning_without_plots(case, monkeypatch, fault):
    python = case.folder / "python"
    if fault == "no matplotlib":
        # -S hides all installed packages.
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
        python.chmod(0o755)
    monkeypatch.setitem(harness.ENVIRONMENT, "JIBAN_PYTHON", str(python))
    process = case.launch(REPORT)
    assert process.returncode == 0, process.stdout + process.stderr
    assert any("warning" in line.lower() and "report" in line
               for line in (process.stdout + process.stderr).splitlines()), process.stdout + process.stderr
    assert (case.output / "summary.json").is_file()
    if fault == "no matplotlib":
        page = Page(case.output)
        assert page.figures == {} and "receivers" in page.sections and "matplotlib" in page.text


def test_failed_run_with_lost_and_damaged_files_is_reported(copy):
    for path in copy.rglob("*.csv"):
        path.write_text(path.read_text().splitlines()[0] + "\n0,")
    shutil.rmtree(copy / "spectra")
    for path in copy.glob("maps/*.tif"):
        path.write_text("damaged")
    change_summary(copy, failure="The <b>solver</b> stalled.", steps=0, resolved_frequency=None)
    (copy / "report.html").unlink()
    before = set(contents(copy))
    assert write_report(copy).returncode == 0
    assert set(contents(copy)) == before | {"report.html"}
    text = Page(copy).text
    assert "The <b>solver</b> stalled." in text and "The plot of the map pgv could not be drawn" in text


def test_buildings_are_counted_and_mapped(copy):
    rows = [("ok", "", "wood", 6, 0.3, 0.001, "none"),
            ("repaired", "bow-tie", "wood", 12, 0.4, 0.02, "moderate"),
            ("dropped", "no <height>", "", "", "", "", "")]
    (copy / "buildings.csv").write_text("status,reason,type,height,period,drift,damage\n" + "".join(
        ",".join(map(str, row)) + "\n" for row in rows))
    (copy / "outlines.csv").write_text("row,ring,east,north\n" + "".join(
        f"{row},0,{3 * row + x},{y}\n" for row in (0, 1) for x, y in [(0, 0), (2, 0), (0, 2)]))
    change_summary(copy, receivers={}, maps=[], buildings={
        "count": 3, "ok": 1, "repaired": 1, "dropped": 1, "damage": {"none": 1, "moderate": 1}})
    assert write_report(copy).returncode == 0
    page = Page(copy)
    assert {"Map of the buildings' damage states", "Peak storey drift against period"} <= set(page.figures)
    assert len(page.paths("Map of the buildings' damage states", "fill: #ee8434")[0]) == 4
    _, by_type, by_height, reasons = page.tables["buildings"]
    # All, the five states, and the percentage.
    assert by_type == [["wood", "2", *"10100", "50.0"]]
    assert by_height[1] == ["10 to 20 m", "1", *"00100", "100.0"]
    assert reasons[0] == ["dropped", "no <height>", "1"]
    assert "not a verdict on one building" in page.text


def test_folder_without_results_gives_one_line(tmp_path):
    process = write_report(tmp_path)
    assert process.returncode == 1
    assert len(process.stderr.splitlines()) == 1 and "summary.json" in process.stderr
    assert contents(tmp_path) == {}
