"""VTK's own reader must find the model and its motion in the ParaView files."""

from xml.etree import ElementTree

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_QUADRATIC_TETRA

from ground import TETRAHEDRA, receivers
from harness import ROCK
from viewers import cell_values, point_values, points_of, read

EAST, NORTH = 500_000.25, 4_000_000.5
EDGES = [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)]


def check_cells(grid, points, layer_volumes):
    assert set(vtk_to_numpy(grid.GetCellTypesArray())) == {VTK_QUADRATIC_TETRA}
    nodes = points[vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(-1, 10)]
    volumes = np.linalg.det(nodes[:, 1:4] - nodes[:, :1]) / 6
    assert volumes.min() > 0
    layers = cell_values(grid, "layer")
    assert np.bincount(layers, volumes) == pytest.approx(layer_volumes)
    assert np.abs(nodes[:, 4:] - nodes[:, EDGES].mean(axis=2)).max() < 1e-6


@pytest.mark.parametrize("ranks, sides, kind", [(1, "free", "outcrop"), (2, "free", "outcrop"),
                                                (2, "periodic", "within")])
def test_series_holds_the_mesh_and_the_motion(case, ranks, sides, kind):
    case.write_layers([("soft", 4, 100, 250, 1700, 0.02), ("firm", 8, 220, 500, 1900, 0.02), ROCK])
    places = {"top": (8, 8, 0), "interface": (4, 4, 4), "base": (0, 8, 12)}
    results = case.run({
        "Ground/Size": "8, 8", "Ground/Origin": f"{EAST}, {NORTH}", "Ground/Sides": sides,
        "Input motion/Kind": kind, "Discretization/End time": 0.4, "Output/Snapshot every": 0.1,
        **TETRAHEDRA, **receivers(places, EAST, NORTH)}, ranks=ranks)

    series = list(ElementTree.parse(results.folder / "solution.pvd").iter("DataSet"))
    assert [float(entry.get("timestep")) for entry in series] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    for index, entry in enumerate(series):
        grid = read(results.folder / entry.get("file"))
        assert grid.GetNumberOfCells() == results.summary["cells"]
        points = points_of(grid) - [EAST, NORTH, 0]
        check_cells(grid, points, [8 * 8 * 4, 8 * 8 * 8])
        for name, (x, y, depth) in places.items():
            copies = np.linalg.norm(points - [x, y, -depth], axis=1) < 1e-6
            assert copies.any(), name
            for field in ("displacement", "velocity", "acceleration"):
                history = getattr(results[name], field)
                values = point_values(grid, field)[copies]
                assert np.abs(values - history[20 * index]).max() < 1e-6 * np.abs(history).max(), name
