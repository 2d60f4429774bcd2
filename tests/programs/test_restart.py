"""Checkpoints and --resume: whatever ends a run, and on whatever ranks it goes on, nothing is lost."""

import random
import re
import shutil
import signal
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal

from district import City, box, column, table
from harness import RAYLEIGH, YIELDING, Results, contents, error_message, launch
from job import Job, latest_step
from viewers import point_values, points_of, read

HERE = {"Output/Directory": "output"}
BLOCK = {"Ground/Size": "12, 8", "Discretization/Cell size": 4, "Discretization/End time": 0.45,
         "Output/Receivers": "top: 6, 4, 0; deep: 1, 1, 3", "Solver/Tolerance": 1e-9}


def assert_close(values, reference, bound, name):
    """Column by column, relative to the largest value."""
    assert values.shape == reference.shape and np.array_equal(np.isnan(values), np.isnan(reference)), name
    errors, sizes = (np.nan_to_num(np.abs(x)).max(axis=0) for x in (values - reference, reference))
    # A column that holds only rounding is measured against its neighbours.
    assert np.all(errors <= bound * np.maximum(sizes, 1e-5 * np.max(sizes))), name


def in_order(grid, field):
    """By position, and once for each, however the ranks shared the points."""
    return point_values(grid, field)[np.unique(points_of(grid).round(6), axis=0, return_index=True)[1]]


def assert_same_results(results, reference, bound=1e-4):
    names = [{str(path.relative_to(run.folder)) for path in run.folder.rglob("*.*")
              if not re.search(r"checkpoints/|\.\d+\.vtu|\.jiban_physics", str(path))}
             for run in (results, reference)]
    assert names[0] == names[1]
    for name in sorted(names[0]):
        paths = results.folder / name, reference.folder / name
        if name == "convergence.csv":
            assert np.array_equal(results.table(name)["time"], reference.table(name)["time"])
        elif name == "buildings.csv":
            assert [row["damage"] for row in table(results)] == [row["damage"] for row in table(reference)]
            for key in ("drift", "residual_drift", "roof_acceleration", "base_shear", "worst_storey"):
                assert_close(column(results, key), column(reference, key), bound, key)
        elif name.endswith(".csv") and paths[1].read_text().count("\n") > 1:
            assert_close(*(np.genfromtxt(path, delimiter=",", skip_header=1) for path in paths), bound, name)
        elif name.endswith(".tif"):
            # The history of the JMA filter has eight bits.
            assert_close(*(gdal.Open(str(path)).ReadAsArray().ravel() for path in paths),
                         1e-3 if "jma" in name else bound, name)
        elif name.endswith(".pvd"):
            assert paths[0].read_text().split("-->")[1] == paths[1].read_text().split("-->")[1]
        elif name.startswith("snapshots/"):
            assert_close(*(in_order(read(path), "displacement") for path in paths), bound, name)

    def numbers(summary):
        return [summary["steps"], *(layer["peak_strain"] or 0 for layer in summary["layers"]),
                *(stress["von_mises"] for stress in summary.get("stresses", [])),
                *(value for receiver in summary["receivers"].values() for key in receiver
                  if key.startswith("peak") for value in receiver[key])]

    assert numbers(results.summary) == pytest.approx(numbers(reference.summary), rel=bound, abs=1e-10)


def test_city_that_is_killed_ten_times_ends_as_the_unbroken_one(tmp_path):
    city = City(tmp_path)
    city.write_layers([("clay", 10, 150, 400, 1700, 0.02, 0.2, 0.0005), ("marl", 10, 300, 700, 1900, 0.01),
                       ("rock", "", 800, 1600, 2200, "")])
    city.write_record(3 * np.sin(np.outer(0.005 * np.arange(800), [13, 17, 29])) * [1, 0.8, 0.3])
    city.write_features([(box(1003 + 12 * (k % 3), 2004 + 17 * (k // 3), 10, 14), {"height": 7 + 6 * k})
                         for k in range(6)])
    city.settings |= {"Discretization/End time": 4, "Output/Snapshot every": 0.25, "Solver/Tolerance": 1e-9,
                      "Output/Receivers": "middle: 1020, 2020, 0; edge: 1000, 2013, 4"}
    unbroken = city.run()
    assert unbroken.summary["layers"][0]["peak_strain"] > 0.002
    assert column(unbroken, "residual_drift").max() > 1e-4

    # With a checkpoint in each step, even a fast machine is caught writing long before the end.
    chance, often = random.Random(9), {"Output/Checkpoint every": 0.001}
    for kill, step in enumerate(sorted(chance.sample(range(1, 260), 10))):
        earlier = latest_step(city.output)
        with Job(city, often, ["--resume"], ranks=1 + kill % 3) as job:
            job.wait_until(lambda: latest_step(city.output) > max(step, earlier))
            ranks = job.ranks()

            def is_caught_writing():
                """Leaves the ranks stopped if so."""
                if not list(city.output.glob("checkpoints/*.partial/piece_0.bin")):
                    return False
                job.send(signal.SIGSTOP, ranks)
                time.sleep(0.05)
                if list(city.output.glob("checkpoints/*.partial")):
                    return True
                job.send(signal.SIGCONT, ranks)

            if kill % 2 == 0:
                job.wait_until(is_caught_writing)
            else:
                time.sleep(0.05 * chance.random())
            assert job.process.poll() is None

    resumed = city.run({"Output/Checkpoint every": 0.03, **HERE}, ["--resume"], ranks=2)
    assert 0 < resumed.summary["resumed_at"] < 4
    assert resumed.summary["warnings"] == unbroken.summary["warnings"]
    assert len(list(city.output.glob("checkpoints/*"))) == 2
    assert_same_results(resumed, unbroken)


@pytest.mark.parametrize("changes, ranks", [
    ({"Ground/Size": "0, 0", "Output/Receivers": "top: 0, 0, 0", "Input motion/Kind": "within"}, (3, 1)),
    ({"Ground/Sides": "periodic", "Output/Stress layers": "marl", **RAYLEIGH}, (2, 3)),
    ({"Discretization/Element": "hexahedron", "Discretization/Degree": 3, "Ground/Size": "32, 8",
      "Discretization/Cell size": None, "Discretization/Highest frequency": 8}, (1, 3)),
    ({"Discretization/Element": "discontinuous hexahedron", "Ground/Sides": "absorbing"}, (2, 1)),
    ({"Solver/Device": "gpu on host"}, (2, 1))], ids=["column", "periodic", "hexahedra", "dg", "device"])
def test_finished_run_goes_on_to_a_later_end(case, changes, ranks):
    elastic = "discontinuous" in changes.get("Discretization/Element", "")
    case.write_layers([row[:6] for row in YIELDING] if elastic else YIELDING)
    case.settings |= BLOCK | {"Output/Snapshot every": 0.1, "Discretization/Time step": 0.005} | changes
    case.run({**HERE, "Discretization/End time": 0.29}, ranks=ranks[0])
    resumed = case.run(HERE, ["--resume"], ranks=ranks[1])
    assert resumed.summary["resumed_at"] == pytest.approx(0.29)
    assert_same_results(resumed, case.run())


@pytest.mark.parametrize("layers, degree", [(YIELDING, 2), (YIELDING, 1), ([row[:6] for row in YIELDING], 2)])
def test_checkpoint_passes_between_processor_and_device(case, layers, degree):
    case.write_layers(layers)
    case.settings |= BLOCK | {"Discretization/Degree": degree}
    case.run({**HERE, "Discretization/End time": 0.25}, ranks=2)
    case.run({**HERE, "Discretization/End time": 0.33, "Solver/Device": "gpu on host"}, ["--resume"])
    resumed = case.run(HERE, ["--resume"])
    assert resumed.summary["resumed_at"] == pytest.approx(0.33)
    assert_same_results(resumed, case.run())


@pytest.mark.parametrize("which, ranks", [(signal.SIGTERM, 1), (signal.SIGINT, 1), (signal.SIGUSR1, 2)])
def test_signal_to_one_rank_brings_a_checkpoint(case, which, ranks):
    case.settings |= BLOCK | {"Discretization/End time": 100, "Output/Snapshot every": 0.25}
    with Job(case, ranks=ranks) as job:
        job.wait_until((case.output / "solution.pvd").exists)
        job.send(which, job.ranks()[-1:])
        assert "--resume" in error_message(job.result(), 1)
    stop = 0.005 * latest_step(case.output)
    end = {"Discretization/End time": stop + 0.5}
    resumed = case.run({**HERE, **end}, ["--resume"])
    assert resumed.summary["resumed_at"] == pytest.approx(stop) and stop > 0
    assert_same_results(resumed, case.run(end))


@pytest.fixture(scope="module")
def begun(module_case):
    """A column with checkpoints at 0.2 and 0.3 s in `begun`, and its unbroken results."""
    module_case.write_layers(YIELDING)
    for end in (0.2, 0.3):
        module_case.run({"Output/Directory": "begun", "Discretization/End time": end}, ["--resume"])
    return module_case.run()


@pytest.fixture
def column_case(case, module_case, begun):
    """A copy, whose input files have moved too."""
    case.write_layers(YIELDING)
    shutil.copytree(module_case.folder / "begun", case.output)
    return case


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("name, damage", [
    ("piece_0.bin", flip_a_bit), ("piece_0.bin", lambda path: path.write_bytes(path.read_bytes()[:-1])),
    ("piece_0.bin", Path.unlink), ("manifest", flip_a_bit), ("manifest", lambda path: path.write_text(""))])
def test_damaged_checkpoint_gives_way_to_the_previous_one(column_case, begun, name, damage):
    damage(column_case.output / "checkpoints" / "step_00000060" / name)
    (column_case.output / "receivers" / "top.csv").unlink()
    resumed = column_case.run(HERE, ["--resume"])
    assert resumed.summary["resumed_at"] == pytest.approx(0.2)
    assert "step_00000060 is damaged" in resumed.log and "previous" in resumed.log
    assert any("is damaged" in warning for warning in resumed.summary["warnings"])
    assert_same_results(resumed, begun, 1e-3)


def refusal(case, changes=None, options=("--resume",)):
    before = contents(case.output)
    message = error_message(case.launch(changes, options), 2)
    assert contents(case.output) == before
    return message


def test_nothing_is_replaced_if_all_checkpoints_are_damaged(column_case):
    for path in column_case.output.glob("checkpoints/*/piece_0.bin"):
        flip_a_bit(path)
    assert "no checkpoint can be used" in refusal(column_case)


def test_later_format_is_refused(column_case):
    path = column_case.output / "checkpoints" / "step_00000060" / "manifest"
    body = path.read_bytes().split(b"\n", 1)[1]
    path.write_bytes(b"jiban-checkpoint 99 %d\n" % zlib.crc32(b"99\n" + body) + body)
    assert "format version 99" in refusal(column_case)


@pytest.mark.parametrize("name, value", [
    ("Input motion/Scale", 1.01), ("Input motion/Up", None), ("Input motion/East", "record.csv, north"),
    ("Damping/Model", "Rayleigh"), ("Discretization/Time step", 0.004), ("Discretization/End time", 0.25),
    ("Output/Receivers", "top: 0, 0, 1")])
def test_changed_physics_is_refused_by_name(column_case, name, value):
    assert name in refusal(column_case, {name: value})


def test_changed_file_is_refused_by_the_name_of_its_parameter(column_case):
    column_case.write_layers([("silt", 4, 150, 400, 1701, 0.02, 0.2, 0.0003), *YIELDING[1:]])
    assert "Ground/Profile" in refusal(column_case)
    assert "Ground/Profile" in refusal(column_case, options=["--resume", "--check"])


def test_sign_of_a_formula_is_physics(case):
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fx,fy,fz\n5,3,2,0,0.2,1e3,0,0\n")
    case.settings |= BLOCK | {"Source/Table": "force.csv"}
    case.run({**HERE, "Source/Time function": "s"})
    assert "Source/Time function" in refusal(case, {"Source/Time function": "-s"})


def test_other_solver_and_other_spellings_are_accepted(column_case, begun):
    resumed = column_case.run({**HERE, "Solver/Method": "direct", "Input motion/Kind": "Outcrop",
                               "Input motion/Scale": "1.0", "Discretization/Time step": "5e-3"}, ["--resume"])
    assert resumed.summary["resumed_at"] == pytest.approx(0.3)
    assert_same_results(resumed, begun, 1e-3)


def test_resuming_at_the_end_only_writes_the_results_again(case):
    first = case.run({**HERE, "Output/Snapshot every": 0.2})
    before = contents(first.folder)
    case.run({**HERE, "Output/Snapshot every": 0.2}, ["--resume"])
    assert {name for name, data in contents(first.folder).items() ^ before.items()} == {"summary.json"}


def test_snapshots_go_on_at_another_interval(case):
    for end, every in [(0.25, 0.005), (1, None)]:
        case.run({**HERE, "Output/Snapshot every": every, "Discretization/End time": end}, ["--resume"])
    listed = re.findall(r'timestep="(.*?)".*file="(.*?)"', (case.output / "solution.pvd").read_text())
    assert [float(time) for time, _ in listed] == pytest.approx(
        0.005 * np.array([*range(51), *range(52, 201, 4)]))
    assert all((case.output / name).exists() for _, name in listed)
    case.run({**HERE, "Output/Checkpoint every": 0}, ["--overwrite"])
    assert not list(case.output.glob("snapshots/*")) and not (case.output / "checkpoints").exists()


def test_resume_without_a_checkpoint_starts_afresh_and_says_so(case):
    results = case.run(HERE, ["--resume"])
    assert "afresh" in results.log and results.summary["resumed_at"] == 0


def test_checkpoints_alone_count_as_results_and_spare_other_files(column_case):
    for path in column_case.output.iterdir():
        if path.name != "checkpoints":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert "--resume" in refusal(column_case, options=())
    (column_case.output / "checkpoints" / "notes.txt").write_text("mine")
    assert column_case.run(HERE, ["--overwrite"]).summary["resumed_at"] == 0
    assert sorted(path.name for path in column_case.output.glob("checkpoints/*")) == [
        "notes.txt", "step_00000120"]


def test_checkpoint_of_format_version_1_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "checkpoint_v1", tmp_path / "case")
    shutil.copytree(folder / "checkpoints", folder / "resumed" / "checkpoints")

    def run(name, *settings):
        process = launch(["case.prm", *(f"--set={text}" for text in [f"Output/Directory={name}", *settings]),
                          "--resume"], folder, 1, "city_response")
        assert process.returncode == 0, process.stderr
        return Results(folder / name, process)

    assert run("resumed", "Discretization/End time=0.6").summary["resumed_at"] == pytest.approx(0.4)
    resumed = run("resumed")
    assert resumed.summary["resumed_at"] == pytest.approx(0.6)
    # The effective parameters hold the defaults that the run began with.
    shutil.copy(folder / "resumed" / "parameters.prm", folder / "case.prm")
    unbroken = run("unbroken")
    # Version 1 holds the peak strains at the middles of the rows only.
    shares = resumed.table("peak_strain/top.csv")["strain"] / unbroken.table("peak_strain/top.csv")["strain"]
    assert np.all((shares > 0.5) & (shares < 1.0001))
    # It has no peaks of single storeys, which therefore stay empty.
    assert set((resumed.folder / "demands" / "0.csv").read_text().splitlines()[2]) == set("0,")
    for results in (resumed, unbroken):
        shutil.rmtree(results.folder / "peak_strain")
        shutil.rmtree(results.folder / "demands")
    assert_same_results(resumed, unbroken)


@pytest.mark.parametrize("name, program", [("district", "city_response"), ("slope", "ground_amplification"),
                                           ("source", "ground_amplification")])
def test_checkpoint_of_format_version_2_opens_whole(tmp_path, name, program):
    folder = shutil.copytree(Path(__file__).parent / "checkpoint_v2", tmp_path / "case")
    runs = []
    for directory in (name, "unbroken"):
        process = launch([f"{name}.prm", f"--set=Output/Directory={directory}", "--resume"], folder, 1,
                         program)
        assert process.returncode == 0, process.stderr
        runs.append(Results(folder / directory, process))
    assert [run.summary["resumed_at"] for run in runs] == pytest.approx([0.3, 0])
    assert_same_results(*runs, bound=1e-3)
