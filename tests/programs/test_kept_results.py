"""Only --overwrite replaces results, and whatever stops a run leaves a checkpoint."""

import os
import shutil
import signal

import pytest

from district import City
from ground import NO_RECORD
from harness import YIELDING, contents, error_message, misfit
from job import Job, latest_step
from report_page import write_report

HERE = {"Output/Directory": "output"}
ENDLESS = {"Discretization/End time": 2000, "Output/Snapshot every": 0.25}


def refusal(case, changes, options, status=2):
    before = contents(case.output)
    message = error_message(case.launch(changes, options), status)
    assert contents(case.output) == before
    return message


@pytest.mark.parametrize("changes", [{}, {"Input motion/Scale": 0.1}])
def test_resume_without_a_checkpoint_spares_a_finished_run(case, changes):
    case.run(HERE)
    shutil.rmtree(case.output / "checkpoints")
    for options in (["--resume"], ["--resume", "--check"]):
        assert "a finished run" in refusal(case, changes, options)
    assert case.run({**HERE, **changes}, ["--resume", "--overwrite"]).summary["resumed_at"] == 0


def test_job_script_starts_over_its_own_killed_run_and_no_other(case):
    with Job(case, ENDLESS, ["--resume"]) as job:
        job.wait_until((case.output / "solution.pvd").exists)
    assert latest_step(case.output) == 0
    again = {**HERE, "Output/Snapshot every": 0.25}
    assert "Input motion/Scale" in refusal(case, {**again, "Input motion/Scale": 2}, ["--resume"])
    results = case.run(again, ["--resume"])
    assert "afresh" in results.log and results.summary["steps"] == 120


def test_overwrite_waits_until_the_run_has_proved_that_it_steps(case):
    (case.folder / "force.csv").write_text("east,north,depth,onset,duration,fz\n4,4,2,0.3,0.2,1e6\n")
    case.write_layers(YIELDING)
    case.run(HERE)
    formula = {**NO_RECORD, "Ground/Size": "8, 8", "Source/Table": "force.csv",
               "Source/Time function": "sqrt(duration - 0.6) * s"}
    for options in (["--check"], ["--overwrite"]):
        assert "Source/Time function" in refusal(case, formula, options)
    starved = {"Solver/Iteration limit": 1, "Solver/Tolerance": 1e-14, "Input motion/Scale": 1000}
    assert "no equilibrium" in refusal(case, starved, ["--overwrite"], 1)


@pytest.mark.parametrize("device, ranks", [("cpu", 1), ("cpu", 2), ("gpu on host", 1)])
def test_failed_step_leaves_a_checkpoint_to_go_on_from(case, device, ranks):
    case.write_layers(YIELDING)
    case.settings |= HERE | {"Input motion/Scale": 10, "Solver/Device": device}
    assert "no equilibrium" in error_message(case.launch({"Solver/Iteration limit": 1}, ranks=ranks), 1)
    stop = latest_step(case.output)
    resumed = case.run(HERE, ["--resume"])
    assert resumed.summary["resumed_at"] == pytest.approx(0.005 * stop) and stop > 0
    assert misfit(resumed["top"].velocity, case.run()["top"].velocity) < 0.02


@pytest.mark.parametrize("which", [signal.SIGHUP, signal.SIGXCPU, signal.SIGUSR2])
def test_signal_of_a_terminal_or_a_scheduler_brings_a_checkpoint(case, which):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with Job(case, ENDLESS) as job:
        signal.signal(signal.SIGHUP, earlier)
        job.wait_until((case.output / "solution.pvd").exists)
        job.send(which, job.ranks())
        assert "--resume" in error_message(job.result(), 1)
    assert latest_step(case.output) > 0


def test_checkpoint_of_a_signal_does_not_outlast_the_finished_run(case):
    case.settings |= HERE | {"Output/Checkpoint every": 0}
    with Job(case, ENDLESS) as job:
        job.wait_until((case.output / "solution.pvd").exists)
        job.send(signal.SIGUSR2, job.ranks())
        job.result()
    later, sooner = ({**ENDLESS, "Discretization/End time": 0.005 * latest_step(case.output) + more}
                     for more in (2, 1))
    case.run({**HERE, **later}, ["--resume"])
    assert "before the checkpoint" in refusal(case, sooner, ["--resume"])


def test_run_under_nohup_outlives_its_terminal(case):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with Job(case, {**ENDLESS, "Discretization/End time": 40}) as job:
        signal.signal(signal.SIGHUP, earlier)
        job.wait_until((case.output / "solution.pvd").exists)
        os.kill(job.process.pid, signal.SIGHUP)
        assert job.result().returncode == 0


def test_open_end_is_the_same_after_a_restart(case):
    case.write_layers([("soil", 30, 200, 500, 1800, 0.01), ("rock", "", 1500, 3750, 2300, "")])
    case.settings |= {"Discretization/End time": None, "Ground/Base margin": 50}
    case.run({**HERE, "Discretization/End time": 1.5})
    resumed, unbroken = case.run(HERE, ["--resume"], ranks=2), case.run()
    assert misfit(resumed["top"].motion, unbroken["top"].motion) < 1e-3
    assert case.run(HERE, ["--resume"]).summary["steps"] == unbroken.summary["steps"] > 400


def test_report_that_was_written_later_belongs_to_the_run(case):
    case.run(HERE)
    assert write_report(case.output).returncode == 0
    case.run(HERE, ["--overwrite"])
    assert not (case.output / "report.html").exists()


def test_file_behind_a_virtual_dataset_is_physics(tmp_path):
    city = City(tmp_path)
    row = 'id,height,wkt\na,{},"POLYGON ((1010 2010,1020 2010,1020 2020,1010 2020,1010 2010))"\n'
    (tmp_path / "plots.csv").write_text(row.format(12))
    (tmp_path / "plots.vrt").write_text(
        '<OGRVRTDataSource><OGRVRTLayer name="plots"><SrcDataSource relativeToVRT="1">plots.csv'
        '</SrcDataSource><GeometryField encoding="WKT" field="wkt"/></OGRVRTLayer></OGRVRTDataSource>')
    city.settings |= {"Buildings/Footprints": "plots.vrt"}
    city.run(HERE)
    city.run(HERE, ["--resume"])
    (tmp_path / "plots.csv").write_text(row.format(12.9))
    assert "Buildings/Footprints" in refusal(city, {}, ["--resume"])
