"""Absorbing layers swallow what the ground scatters, and leave the free field alone."""

import numpy as np
import pytest

from ground import EXPLICIT, IMPLICIT, NO_RECORD, TETRAHEDRA, receivers, write_mesh, write_raster
from harness import ROCK, YIELDING, error_message, misfit
from test_gmsh import EAST, HEXAHEDRA, MATERIALS, NORTH
from test_gmsh import TETRAHEDRA as GMSH_TETRAHEDRA
from viewers import last_snapshot, layer_volumes, points_of

LAYERS = {"Ground/Absorbing layers": "true"}
QUARTIC = {"Discretization/Element": "hexahedron", "Discretization/Degree": 4}
on_both_elements = pytest.mark.parametrize("element", [TETRAHEDRA, QUARTIC], ids=["P2", "Q4"])


@on_both_elements
def test_flat_yielding_layers_keep_the_free_field(case, element):
    case.write_layers(YIELDING)
    case.settings |= {**element, **EXPLICIT, "Ground/Size": "12, 0", "Output/Snapshot every": 0.6,
                      "Output/Receivers": "middle: 6, 0, 0; edge: 12, 0, 0"}
    ours, plain = case.run(LAYERS, ranks=2), case.run()
    for name in ["middle", "edge"]:
        assert misfit(ours[name].velocity, plain["middle"].velocity) < 0.03, name
    points = points_of(last_snapshot(ours))
    # The cells that cross the model's outline are shown whole.
    assert [points[:, 0].min(), points[:, 0].max(), points[:, 2].min()] == pytest.approx([0, 12, -8], abs=5)


@pytest.fixture
def hill(case):
    write_raster(case.folder / "hill.asc", lambda x, y: 3 * np.exp(-((x - 20) / 8) ** 2), (40, 1))
    case.settings |= {**LAYERS, "Ground/Size": "40, 0", "Ground/Origin": "0, 0", "Ground/Terrain": "hill.asc",
                      "Discretization/Highest frequency": 5, "Output/Receivers": "top: 30, 0, 0"}
    return case


@on_both_elements
def test_undamped_saturated_ground_keeps_decaying(hill, element):
    hill.write_layers([("clay", 8, 150, 1500, 1800, 0), ("marl", 8, 500, 1200, 2000, 0), ROCK])
    results = hill.run({**element, "Discretization/End time": 9, "Discretization/Spectral radius": 1})
    peaks = [np.abs(part).max() for part in np.array_split(results["top"].acceleration, 3)]
    assert peaks[2] < peaks[1] < 0.01 * peaks[0]


@on_both_elements
def test_ranks_and_a_resume_change_nothing(hill, element):
    hill.write_layers(YIELDING)
    whole = hill.run(element)
    settings = {**element, "Output/Directory": "halves"}
    hill.run({**settings, "Discretization/End time": 0.35}, ranks=3)
    assert misfit(hill.run(settings, ["--resume"], ranks=2)["top"].motion, whole["top"].motion) < 1e-3


@pytest.mark.parametrize("geometry", [GMSH_TETRAHEDRA, HEXAHEDRA], ids=["tetrahedra", "hexahedra"])
def test_a_mesh_file_is_continued(case, geometry):
    case.write_layers([*MATERIALS[:2], ("rock", "", 300, 600, 2000, "")])
    case.settings |= {**write_mesh(case, geometry), **receivers({"top": (3, 2, 0)}, EAST, NORTH), **EXPLICIT,
                      "Discretization/Highest frequency": 15, "Output/Snapshot every": 0.35,
                      "Discretization/End time": 0.35}
    ours, plain = case.run(LAYERS, ranks=2), case.run()
    assert misfit(ours["top"].velocity, plain["top"].velocity) < 0.03
    assert layer_volumes(last_snapshot(ours)) == pytest.approx([6 * 4 * 4, 6 * 4 * 6])


@pytest.mark.parametrize("size, has_layers", [(40, True), (2000, False)])
def test_a_source_gets_layers_if_an_echo_could_arrive(case, size, has_layers):
    case.write_layers([("soil", size / 2, 400, 800, 1800, 0), ROCK])
    (case.folder / "source.csv").write_text(
        f"east,north,depth,onset,duration,fz\n{size / 2},{size / 2},3,0,1,1\n")
    process = case.launch({**NO_RECORD, "Source/Table": "source.csv", "Ground/Sides": "absorbing",
                           "Ground/Size": f"{size}, {size}", "Discretization/Highest frequency": 2,
                           "Discretization/End time": 2, **receivers({"top": (size / 2, size / 2, 0)})},
                          ["--check"])
    assert process.returncode == 0, process.stderr
    assert ("Absorbing layers of" in process.stdout) == has_layers


def test_implicit_steps_are_refused(case):
    assert "explicit" in error_message(case.launch({**LAYERS, **IMPLICIT, "Ground/Size": "4, 4"}), 2)
