"""The shipped parameter files, and the motion that they use."""

import subprocess
import sys

import numpy as np
import pytest

from harness import BIN, ROOT, Results, execute, launch

EXAMPLES = ROOT / "parameter_files"


def read_motion(path=EXAMPLES / "synthetic_motion.csv"):
    return np.loadtxt(path, delimiter=",", skiprows=2)


# These leave something unresolved on purpose.
WARNINGS = {"fault_to_city.prm": "buildings have a first mode above",
            "verification/loh1.prm": "A source lasts only",
            "verification/loh1_small.prm": "A source lasts only"}


@pytest.mark.parametrize("name", sorted(str(path.relative_to(EXAMPLES)) for path in EXAMPLES.rglob("*.prm")))
def test_example_passes_check_without_a_stray_warning(tmp_path, name):
    has_buildings = "subsection Buildings" in (EXAMPLES / name).read_text()
    program = "city_response" if has_buildings else "ground_amplification"
    program = name[:-4] if name.startswith(("discretization", "crustal")) else program
    process = execute([BIN / program, EXAMPLES / name, "--check"], tmp_path)
    assert process.returncode == 0, process.stderr
    assert process.stdout.count("Warning") == (name in WARNINGS)
    assert WARNINGS.get(name, "") in process.stdout


def test_column_yields_and_amplifies(tmp_path):
    process = launch([EXAMPLES / "soil_column.prm", "--set", "Output/Report=false"], tmp_path)
    assert process.returncode == 0, process.stderr
    results = Results(tmp_path / "output" / "soil_column", process)
    assert results.summary["warnings"] == []
    assert results.summary["layers"][0]["peak_strain"] > 0.002
    assert np.abs(results["surface"].acceleration[:, 0]).max() > 1.3 * np.abs(read_motion()[:, 1]).max()


def test_basin_begins_its_run(tmp_path):
    process = launch([EXAMPLES / "ground_amplification.prm", "--set", "Discretization/End time=0.05",
                      "--set", "Output/Report=false", "--set", "Output/Snapshot every=0"], tmp_path)
    assert process.returncode == 0, process.stderr
    results = Results(tmp_path / "output" / "demo", process)
    summary = results.summary
    assert results.warnings_but_of_the_end() == []
    assert [layer["soil"] for layer in summary["layers"]] == ["curve", *["elastic"] * 3]
    assert summary["receivers"]["hilltop"]["elevation"] > summary["receivers"]["centre"]["elevation"] + 10


def test_study_meets_its_target_and_amplifies(tmp_path):
    process = launch([EXAMPLES / "site_study.prm", "--set", "Output/Report=false"], tmp_path)
    assert process.returncode == 0, process.stderr
    results = Results(tmp_path / "output" / "site_study", process)
    assert results.summary["warnings"] == []
    given = results.table("statistics/input_spectrum.csv")
    fitted = (given["period"] >= 0.2) & (given["period"] <= 1.5)
    assert given["geometric_mean"][fitted] == pytest.approx(given["target"][fitted], rel=0.35)
    assert results.table("statistics/spectra/surface.csv")["amplification"].max() > 2


@pytest.mark.parametrize("seed, ending", [(1, ""), (2, "_2"), (3, "_3")])
def test_script_reproduces_the_motion(tmp_path, seed, ending):
    output, script = tmp_path / "motion.csv", ROOT / "scripts" / "make_motion.py"
    subprocess.run([sys.executable, script, f"--seed={seed}", "--output", output], check=True)
    shipped = read_motion(EXAMPLES / f"synthetic_motion{ending}.csv")
    assert np.abs(read_motion(output) - shipped).max() < 1.5e-6


def test_script_reproduces_the_sites(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make_sites.py", tmp_path], check=True)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert len(written) == 8 and written == {name: (EXAMPLES / name).read_text() for name in written}


def test_motion_is_band_limited_and_ends_at_rest():
    step, acceleration = 0.01, read_motion()[:, 1:]
    velocity = step * np.cumsum(acceleration, axis=0)
    for history in (acceleration, velocity, step * np.cumsum(velocity, axis=0)):
        assert np.all(np.abs(history[-1]) < 1e-3 * np.abs(history).max(axis=0))
    power = np.abs(np.fft.rfft(acceleration, axis=0)) ** 2
    assert np.all(power[np.fft.rfftfreq(len(acceleration), step) > 6].sum(axis=0) < 1e-3 * power.sum(axis=0))
