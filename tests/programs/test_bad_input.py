"""Bad input ends with status 2 and one message that names the cause. Doubtful input gives a warning."""

import numpy as np
import pytest

from harness import ELASTIC, ROCK, contents, error_message, launch

SHORT_RECORD = """PEER NGA STRONG MOTION DATABASE RECORD
A record that lost its end
ACCELERATION TIME SERIES IN UNITS OF G
NPTS=   10, DT=   .0100 SEC
  .1000000E-02  .2000000E-02  .1000000E-02 -.1000000E-02 -.2000000E-02
"""

# Changed settings, the soil's row, and what the message must hold.
SOIL = ELASTIC[0]
FAULTS = {
    "unknown parameter": ({"Ground/Sise": "4, 4"}, SOIL, ["case.prm, line", "Ground/Sise", "Size"]),
    "unknown choice": ({"Ground/Sides": "open"}, SOIL, ["Ground/Sides", "open", "free field"]),
    "grouped thousands": ({"Ground/Size": "1,000"}, SOIL, ["Ground/Size", "thousands"]),
    "no unit": ({"Input motion/Unit": None}, SOIL, ["record.csv", "Unit"]),
    "no kind": ({"Input motion/Kind": None}, SOIL, ["Kind", "outcrop"]),
    "no record file": ({"Input motion/East": "absent.AT2"}, SOIL, ["absent.AT2"]),
    "truncated record": ({"Input motion/East": "short.AT2", "Input motion/North": None,
                          "Input motion/Up": None, "Input motion/Unit": None}, SOIL,
                         ["short.AT2", " 10", " 5"]),
    "impossible speeds": ({}, ("soil", 8, 200, 210, 1800, 0), ["layers.csv", "line 2", "vp"]),
    "damping in per cent": ({}, ("soil", 8, 200, 500, 1800, 5), ["layers.csv", "damping", "0.05"]),
    "hmax in per cent": ({}, (*SOIL, 25, 0.001), ["layers.csv", "hmax", "0.25"]),
    "receiver beside": ({"Ground/Size": "6, 4", "Ground/Origin": "100, 200",
                         "Output/Receivers": "in: 101, 201, 0; stray: 107, 201, 0"}, SOIL,
                        ["stray", "100 to 106", "200 to 204"]),
    "receiver below": ({"Output/Receivers": "deep: 0, 0, 8.5"}, SOIL, ["deep", "0 to 8"]),
    "unknown stress layer": ({"Output/Stress layers": "wall"}, SOIL, ["Output/Stress layers", "wall"]),
    "beyond memory": ({"Ground/Size": "35000, 35000"}, SOIL, ["memory", "Ground/Size"]),
    "beyond counting": ({"Ground/Size": "1e7, 1e7"}, SOIL, ["memory", "Ground/Size"]),
}


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_named_once_and_leaves_no_output(case, fault, ranks):
    changes, soil, words = FAULTS[fault]
    case.write_layers([soil, ROCK])
    (case.folder / "short.AT2").write_text(SHORT_RECORD)
    message = error_message(case.launch(changes, ranks=ranks), 2)
    assert [word for word in words if word not in message] == [], message
    assert not case.output.exists()


@pytest.mark.parametrize("arguments, word", [
    ([], "--help"),
    (["absent.prm"], "absent.prm"),
    (["absent.prm", "--overwite"], "--overwite"),
    (["--print-parameters", "--set", "Solver/Size=1"], "Ground/Size"),
])
def test_faulty_command_line_is_named(tmp_path, arguments, word):
    assert word in error_message(launch(arguments, tmp_path), 2)


def test_bad_input_spares_earlier_results_despite_overwrite(case):
    case.run({"Output/Directory": "output"})
    before = contents(case.output)
    error_message(case.launch({"Output/Receivers": "deep: 0, 0, 99"}, ["--overwrite"]), 2)
    assert contents(case.output) == before


def warnings_of(results):
    assert all(warning in results.log for warning in results.summary["warnings"])
    return results.summary["warnings"]


def test_sound_input_gives_no_warning(case):
    assert warnings_of(case.run({"Discretization/End time": None})) == []


def test_input_beyond_the_mesh_names_the_layer(case):
    case.write_layers([("crust", 4, 300, 700, 1900, 0), ("mud", 8, 100, 400, 1500, 0), ROCK])
    warnings = warnings_of(case.run({"Discretization/Highest frequency": 3}))
    assert any("'mud'" in warning and "input" in warning for warning in warnings), warnings


def test_softening_beyond_the_mesh_names_the_layer(case):
    case.write_layers([("mud", 8, 100, 400, 1500, 0, 0.2, 0.0001), ROCK])
    warnings = warnings_of(case.run({"Discretization/Cell size": 2, "Input motion/Scale": 5}))
    assert any("'mud'" in warning and "hold only" in warning for warning in warnings), warnings


def test_peak_of_hundreds_of_g_is_questioned(case):
    warnings = warnings_of(case.run({"Input motion/Unit": "g", "Input motion/Scale": 150}))
    assert any("300 g" in warning for warning in warnings), warnings


def test_offset_is_reported_and_can_be_corrected(case):
    case.write_record(np.full((121, 3), 0.001 * 9.80665))
    drifting, corrected = case.run(), case.run({"Input motion/Baseline correction": "true"})
    assert any("Baseline correction" in warning for warning in warnings_of(drifting))
    assert np.abs(corrected["top"].displacement).max() < 0.01 * np.abs(drifting["top"].displacement).max()
