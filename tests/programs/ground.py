"""Settings, rasters and Gmsh meshes of small models."""

import numpy as np
import pytest

from harness import execute

TETRAHEDRA, HEXAHEDRA = ({"Discretization/Element": name} for name in ["tetrahedron", "hexahedron"])
EXPLICIT, IMPLICIT = ({"Discretization/Integrator": name} for name in ["explicit", "implicit"])
on_both_shapes = pytest.mark.parametrize("element", [TETRAHEDRA, HEXAHEDRA], ids=["tetrahedra", "hexahedra"])
NO_RECORD = {f"Input motion/{name}": None for name in ("East", "North", "Up", "Kind", "Unit")}


def write_raster(path, elevation, size, pixel=0.5, origin=(0, 0)):
    """An ASCII grid of elevation(x, y), where x and y count from the origin. It has a margin of a pixel."""
    x, y = (pixel * np.arange(-1, round(length / pixel) + 2) for length in size)
    values = elevation(*np.meshgrid(x, y[::-1])) + np.zeros((len(y), len(x)))
    np.savetxt(path, values, fmt="%.5f", comments="", header="\n".join([
        f"ncols {len(x)}", f"nrows {len(y)}", f"xllcenter {origin[0] - pixel}",
        f"yllcenter {origin[1] - pixel}", f"cellsize {pixel}", "NODATA_value -9999"]))


def write_mesh(case, geometry):
    """Returns the settings that use the mesh."""
    (case.folder / "ground.geo").write_text(geometry)
    process = execute(["gmsh", "-3", "ground.geo"], case.folder)
    assert process.returncode == 0, process.stdout + process.stderr
    return {"Ground/Mesh file": "ground.msh", "Ground/Size": None}


def receivers(points, east=0, north=0):
    return {"Output/Receivers": "; ".join(f"{name}: {east + x}, {north + y}, {z}"
                                          for name, (x, y, z) in points.items())}
