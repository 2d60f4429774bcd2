"""scripts/check_layers.py, on a small tree with the project's table of modules."""

import shutil
import sys

import pytest

from harness import ROOT, execute

SOUND = {
    "include/jiban/base/text.h": "<string>",
    "include/jiban/soil/iwan.h": "<jiban/base/text.h>",
    "include/jiban/dynamics/ground.h": "<jiban/soil/iwan.h>",
    "include/jiban/dynamics/part.h": "<jiban/base/text.h>",
    "include/jiban/parallel/collective.h": "<mpi.h>",
    "include/jiban/city/shear_building.h": "<jiban/base/text.h>",
    "source/base/loops.h": "<jiban/base/text.h>",
    "source/integrators/time_stepper.cc": "<jiban/dynamics/part.h>",
    "source/city/models/shear_building.cc": "<jiban/city/shear_building.h>",
    "source/kernels/tetrahedron.h": '"base/loops.h"',
    "source/kernels/law_kernel.h": '"kernels/tetrahedron.h"',
    "source/operators/hexahedral/evaluator.h": "<deal.II/matrix_free/fe_evaluation.h>",
    "source/solvers/multigrid.cc": "<jiban/parallel/collective.h>",
    "applications/benchmark/race.h": '"base/loops.h"',
    "applications/discretization_comparison/tables.h": "<jiban/base/text.h>",
    "applications/discretization_comparison/tables.cc": '"tables.h"',
}


def check(root, files):
    (root / "doc").mkdir()
    shutil.copy(ROOT / "doc" / "architecture.md", root / "doc")
    for name, header in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"// A file.\n#include {header}\n")
    return execute([sys.executable, ROOT / "scripts" / "check_layers.py", root])


def test_sound_tree_passes(tmp_path):
    process = check(tmp_path, SOUND)
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.parametrize("file, header, cause", [
    ("source/base/a.cc", "<jiban/soil/iwan.h>", "earlier rows"),
    ("source/signal/a.cc", "<jiban/soil/iwan.h>", "earlier rows"),
    ("source/algorithms/a.cu", '"../kernels/tetrahedron.h"', "earlier rows"),
    ("source/integrators/a.cc", "<jiban/dynamics/ground.h>", "earlier rows"),
    ("include/jiban/dynamics/part.h", "<jiban/soil/iwan.h>", "earlier rows"),
    ("source/kernels/a.cc", "<jiban/parallel/collective.h>", "earlier rows"),
    ("source/study/a.cc", '"applications/benchmark/race.h"', "earlier rows"),
    ("source/kernels/a.h", "<deal.II/base/tensor.h>", "without deal.II"),
    ("source/geo/a.cc", "<mpi.h>", "without deal.II"),
    ("source/city/models/a.cc", "<jiban/parallel/collective.h>", "without deal.II"),
    ("include/jiban/study/a.h", '"base/loops.h"', "only public"),
    ("include/jiban/operators/a.h", "<deal.II/matrix_free/fe_evaluation.h>", "lanes"),
    ("include/jiban/operators/a.h", "<deal.II/base/vectorization.h>", "lanes"),
    ("source/solvers/a.cc", '"operators/hexahedral/evaluator.h"', "no element"),
    ("source/solvers/a.cc", '"kernels/law_kernel.h"', "no element"),
    ("include/jiban/solvers/a.h", "<deal.II/fe/fe_q.h>", "no element"),
    ("applications/city_response/a.cc", "<base/loops.h>", "only public"),
    ("applications/inspect_motion/a.cc", '"../benchmark/race.h"', "only public"),
    ("tutorials/soil_law/a.cc", '"base/loops.h"', "only public")])
def test_violation_is_named_once(tmp_path, file, header, cause):
    process = check(tmp_path, {**SOUND, file: header})
    line, = process.stderr.splitlines()
    assert process.returncode == 1 and line.startswith(f"{file}:2: {header[1:-1]}: ") and cause in line


def test_module_must_be_in_the_table(tmp_path):
    process = check(tmp_path, {**SOUND, "source/tsunami/a.cc": "<vector>"})
    assert process.returncode == 1 and "source/tsunami/a.cc: its folder is not in the table" in process.stderr
