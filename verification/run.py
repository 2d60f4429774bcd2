"""Runs ground_amplification as a user would, and reads its receivers."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from .series import Series
from .tables import read_columns


class RunError(Exception):
    """The program could not be started, or did not finish."""


@dataclass(frozen=True)
class Receiver:
    """`columns` has the time, and ax to uz."""

    east: float
    north: float
    depth: float
    columns: dict[str, Series]


@dataclass(frozen=True)
class Results:
    scheme: str
    time: Series
    receivers: dict[str, Receiver]


def read_results(folder: Path) -> Results:
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    receivers = {name: Receiver(entry["east"], entry["north"], entry["depth"],
                                read_columns(folder / entry["file"]))
                 for name, entry in summary["receivers"].items()}
    time = next(iter(receivers.values())).columns["time"]
    scheme = summary["integrator"]
    return Results(scheme if summary["element"] == "1D" else f"{summary['element']}, {scheme}", time,
                   receivers)


def run(program: Path, ranks: int, parameters: Path, settings: Sequence[str], folder: Path) -> Results:
    """The program's output goes to a log beside the folder of results."""
    launcher = [os.environ.get("JIBAN_MPIEXEC", "mpirun"), "-np", str(ranks)] if ranks > 1 else []
    settings = [*settings, f"Output/Directory={folder}", "Output/Report=false", "Output/Snapshot every=0"]
    command = [*launcher, str(program), str(parameters), "--overwrite", *(f"--set={s}" for s in settings)]
    # In a container the user is often root, whom Open MPI refuses by default.
    environment = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", **os.environ}
    log = folder.with_name(folder.name + ".log")
    try:
        with log.open("w") as stream:
            status = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=stream,
                                    stderr=subprocess.STDOUT).returncode
    except OSError as error:
        raise RunError(str(error)) from error
    if status != 0:
        raise RunError(f"the run ended with status {status}; see {log}")
    return read_results(folder)
