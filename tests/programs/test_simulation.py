"""One set-up serves one excitation after another."""

import numpy as np
import pytest

from district import City, box
from harness import BIN, RECORD_STEP, YIELDING, Results, error_message, pulses
from test_restart import BLOCK, assert_same_results

PROGRAM = BIN.parent / "tests" / "two_excitations"


def launch_twice(case, changes, ranks=1):
    usual, case.program = case.program, PROGRAM
    settings = [f"{name}={value}" for name, value in {**changes, "Output/Directory": "second"}.items()]
    process = case.launch({"Output/Directory": "first", "Test/Changes": " | ".join(settings)}, ranks=ranks)
    case.program = usual
    return process


def assert_two_runs_are_separate(case, ranks):
    """The second record starts with a jump, and the second run has a source too."""
    time = RECORD_STEP * np.arange(201)
    np.savetxt(case.folder / "other.txt", np.column_stack([time, 0.5 + pulses(time)[:, 1]]))
    changes = {"Input motion/East": "other.txt", "Discretization/End time": 0.5, "Source/Table": "force.csv"}
    case.settings |= {"Solver/Tolerance": 1e-9, "Discretization/Allow for softening": "false",
                      "Ground/Base margin": 10, "Output/Snapshot every": 0.2}
    process = launch_twice(case, changes, ranks)
    assert process.returncode == 0, process.stderr
    first, second = (Results(case.folder / name, process) for name in ("first", "second"))
    assert first.summary["layers"][0]["peak_strain"] > YIELDING[0][7]
    assert_same_results(first, case.run())
    assert_same_results(second, case.run(changes))


@pytest.mark.parametrize("changes, ranks", [
    ({}, 2), ({"Solver/Device": "gpu on host"}, 1), ({"Discretization/Element": "hexahedron"}, 1)])
def test_two_records_give_the_results_of_two_runs(case, changes, ranks):
    case.write_layers(YIELDING)
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fz\n5,3,2,0,0.2,1e4\n")
    case.settings |= BLOCK | changes
    assert_two_runs_are_separate(case, ranks)


def test_buildings_are_whole_again_for_the_second_record(tmp_path):
    city = City(tmp_path)
    city.write_layers(YIELDING)
    city.write_features([(box(1005, 2005, 30, 28), {"height": 20})])
    (tmp_path / "force.csv").write_text("east,north,depth,onset,duration,fz\n1005,2003,2,0,0.2,1e4\n")
    city.settings |= {"Input motion/Scale": 3}
    assert_two_runs_are_separate(city, 3)


def test_record_that_needs_another_base_is_refused(case):
    assert "Input motion/Kind" in error_message(launch_twice(case, {"Input motion/Kind": "within"}), 2)
