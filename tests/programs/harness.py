"""Writes a small case, runs a program on it as a user would, and reads the results."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("JIBAN_BIN", ROOT / "build" / "bin")).resolve()
SHARED = Path(os.environ.get("JIBAN_SHARED", ROOT.parent / "shared")).resolve()
MPIEXEC = os.environ.get("JIBAN_MPIEXEC", "mpirun")

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    # Tests run side by side, so their ranks must neither claim the same cores nor spin on them.
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMP_NUM_THREADS": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    # Probing for fast networks, a helper daemon, and a grace period after an error slow each short run.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    **{name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"},
}

# Rows of a layer table: name, thickness, vs, vp, density, damping, hmax, reference strain.
ROCK = ("rock", "", 800, 1600, 2200, "")
ELASTIC = [("soil", 8, 200, 500, 1800, 0), ROCK]
YIELDING = [("silt", 4, 150, 400, 1700, 0.02, 0.2, 0.0003), ("marl", 4, 300, 700, 1900, 0.01), ROCK]

RAYLEIGH = {"Damping/Model": "Rayleigh", "Damping/Band": "0.2, 20"}

RECORD_STEP = 0.005


def pulses(time):
    """Three different Ricker wavelets in m/s2, as columns. They begin and end at rest."""
    shapes = [(2.0, 5.0, 0.25), (-1.5, 4.0, 0.32), (1.0, 6.0, 0.28)]
    phases = [(peak, (np.pi * frequency * (time - delay)) ** 2) for peak, frequency, delay in shapes]
    return np.column_stack([peak * (1 - 2 * phase) * np.exp(-phase) for peak, phase in phases])


def misfit(values, reference):
    """The largest relative L2 difference of any column."""
    assert values.shape == reference.shape
    return np.max(np.linalg.norm(values - reference, axis=0) / np.linalg.norm(reference, axis=0))


def execute(command, cwd=None):
    # Open MPI jobs that share a temporary folder can remove each other's session directory.
    with tempfile.TemporaryDirectory() as private:
        # The limit only turns a hang into a failure.
        return subprocess.run(command, cwd=cwd, env={**ENVIRONMENT, "TMPDIR": private}, timeout=900,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def command_line(program, arguments, ranks=1):
    return [*([MPIEXEC, "-np", str(ranks)] if ranks > 1 else []), BIN / program, *arguments]


def launch(arguments, cwd, ranks=1, program="ground_amplification"):
    return execute(command_line(program, arguments, ranks), cwd)


def error_message(process, status):
    """The only message of a run that ended with this status."""
    assert process.returncode == status, process.stdout + process.stderr
    # mpirun adds its own notices, between lines of dashes.
    own = "".join(process.stderr.split("-" * 74 + "\n")[::2]).splitlines()
    assert len(own) == 1 and re.match(r"[a-z_]+: error: ", own[0]), process.stderr
    return own[0]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Trace:
    def __init__(self, path):
        table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
        self.time, self.motion = table[:, 0], table[:, 1:]
        self.acceleration, self.velocity, self.displacement = np.hsplit(self.motion, 3)


class Results:
    def __init__(self, folder, process):
        self.folder, self.log = folder, process.stdout
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))

    def __getitem__(self, receiver):
        return Trace(self.folder / self.summary["receivers"][receiver]["file"])

    def warnings_but_of_the_end(self):
        """Most tests end a run while the ground still moves."""
        return [text for text in self.summary["warnings"] if "Discretization/End time" not in text]

    def column(self, receiver):
        """The 1D companion's trace."""
        return Trace(self.folder / "columns" / Path(self.summary["receivers"][receiver]["file"]).name)

    def table(self, name):
        return np.atleast_1d(np.genfromtxt(self.folder / name, delimiter=",", names=True))


class Case:
    """An elastic column under the pulses. Each run may change any setting; None leaves one out."""

    program = "ground_amplification"
    # Most tests use a column as the cheapest mesh. Without these settings, it would have the 1D solver.
    for_columns = {"Discretization/Element": "tetrahedron"}

    def __init__(self, folder):
        self.folder, self.runs = folder, 0
        self.output = folder / "output"
        self.settings = {
            "Ground/Profile": "layers.csv",
            "Ground/Size": "0, 0",
            "Discretization/End time": 0.6,
            "Input motion/East": "record.csv, east",
            "Input motion/North": "record.csv, north",
            "Input motion/Up": "record.csv, up",
            "Input motion/Kind": "outcrop",
            "Input motion/Unit": "m/s2",
            "Output/Receivers": "top: 0, 0, 0",
            "Output/Snapshot every": 0,
            "Output/Report": "false",
        }
        self.write_layers(ELASTIC)
        self.write_record(pulses(RECORD_STEP * np.arange(161)))

    def write_layers(self, rows, header="name,thickness,vs,vp,density,damping,hmax,reference_strain"):
        lines = [header] + [",".join(map(str, [*row, "", ""][:header.count(",") + 1])) for row in rows]
        (self.folder / "layers.csv").write_text("\n".join(lines) + "\n")

    def write_record(self, values):
        table = np.column_stack([RECORD_STEP * np.arange(len(values)), values])
        np.savetxt(self.folder / "record.csv", table, fmt="%.12g", delimiter=",", comments="",
                   header="time,east,north,up")

    def command(self, changes=None, options=(), ranks=1):
        lines, settings = [], {**self.settings, **(changes or {})}
        if settings["Ground/Size"] == "0, 0":
            settings = {**self.for_columns, **settings}
        for name, value in settings.items():
            if value is not None:
                section, key = name.split("/")
                lines += [f"subsection {section}", f"  set {key} = {value}", "end"]
        # A run in the background may be reading the last one.
        (self.folder / "case.new").write_text("\n".join(lines) + "\n", encoding="utf-8")
        (self.folder / "case.new").replace(self.folder / "case.prm")
        return command_line(self.program, ["case.prm", *options], ranks)

    def launch(self, changes=None, options=(), ranks=1):
        return execute(self.command(changes, options, ranks), self.folder)

    def run(self, changes=None, options=(), ranks=1):
        """Must succeed. Unless the changes name a folder, each run gets a new one."""
        self.runs += 1
        changes = {"Output/Directory": f"run{self.runs}", **(changes or {})}
        process = self.launch(changes, options, ranks)
        assert process.returncode == 0, process.stdout + process.stderr
        return Results(self.folder / changes["Output/Directory"], process)
