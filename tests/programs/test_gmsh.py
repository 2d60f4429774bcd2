"""Meshes that Gmsh makes run as the built-in ones do."""

import re

import pytest

import exact
from ground import receivers, write_mesh
from harness import ROCK, SHARED, error_message, misfit
from viewers import last_snapshot, layer_volumes

LAYERS = [("soft", 4, 150, 400, 1700, 0.05), ("firm", 6, 300, 700, 1900, 0.02), ROCK]
MATERIALS = [(name, "", *rest) for name, _, *rest in LAYERS]
EAST, NORTH = 500_000, 4_000_000

TETRAHEDRA = f"""SetFactory("OpenCASCADE");
x = {EAST}; y = {NORTH};
Box(1) = {{x, y, 26, 6, 4, 4}};
Box(2) = {{x, y, 20, 6, 4, 6}};
Coherence;
Physical Volume("Soft") = {{1}};
Physical Volume("firm") = {{2}};
Mesh.MeshSizeMax = 2.5;
"""
PERIODIC = TETRAHEDRA + """
low[] = {25.9, 19.9}; high[] = {30.1, 26.1};
For k In {0:1}
  west[] = Surface In BoundingBox{x - 0.1, y - 0.1, low[k], x + 0.1, y + 4.1, high[k]};
  east[] = Surface In BoundingBox{x + 5.9, y - 0.1, low[k], x + 6.1, y + 4.1, high[k]};
  south[] = Surface In BoundingBox{x - 0.1, y - 0.1, low[k], x + 6.1, y + 0.1, high[k]};
  north[] = Surface In BoundingBox{x - 0.1, y + 3.9, low[k], x + 6.1, y + 4.1, high[k]};
  Periodic Surface{east[0]} = {west[0]} Translate{6, 0, 0};
  Periodic Surface{north[0]} = {south[0]} Translate{0, 4, 0};
EndFor
"""
HEXAHEDRA = f"""Point(1) = {{{EAST}, {NORTH}, 30}};
edge[] = Extrude{{6, 0, 0}}{{Point{{1}}; Layers{{3}};}};
top[] = Extrude{{0, 4, 0}}{{Curve{{edge[1]}}; Layers{{2}}; Recombine;}};
soft[] = Extrude{{0, 0, -4}}{{Surface{{top[1]}}; Layers{{2}}; Recombine;}};
firm[] = Extrude{{0, 0, -6}}{{Surface{{soft[0]}}; Layers{{2}}; Recombine;}};
Physical Volume("soft") = {{soft[1]}};
Physical Volume("firm") = {{firm[1]}};
Mesh.MshFileVersion = 2.2;
"""
POINTS = {"centre": (3, 2, 0), "edge": (6, 1.3, 0), "corner": (0, 0, 0), "deep": (1, 1, 7)}
PLACES = receivers(POINTS, EAST, NORTH)


@pytest.mark.parametrize("geometry, sides, kind, element, ranks", [
    (TETRAHEDRA, "free field", "outcrop", None, 1), (PERIODIC, "periodic", "within", None, 2),
    (HEXAHEDRA, "free field", "within", "discontinuous hexahedron", 1),
    (HEXAHEDRA, "periodic", "outcrop", None, 2)],
    ids=["tetrahedra", "periodic tetrahedra", "discontinuous hexahedra", "periodic hexahedra"])
def test_flat_layers_move_as_the_exact_solution(case, geometry, sides, kind, element, ranks):
    case.write_layers(MATERIALS)
    results = case.run({**write_mesh(case, geometry), **PLACES, "Ground/Sides": sides,
                        "Input motion/Kind": kind, "Discretization/Element": element,
                        "Discretization/Time step": 0.002, "Output/Snapshot every": 0.6}, ranks=ranks)
    assert results.warnings_but_of_the_end() == []
    assert layer_volumes(last_snapshot(results)) == pytest.approx([6 * 4 * 4, 6 * 4 * 6])
    for name, (_, _, depth) in POINTS.items():
        assert results.summary["receivers"][name]["elevation"] == pytest.approx(30 - depth)
        expected = exact.acceleration(LAYERS, results[name].time, depth, kind == "within", constant_q_at=1)
        assert misfit(results[name].acceleration, expected) < 0.015, name
        assert misfit(results.column(name).acceleration, expected) < 0.015, name


@pytest.mark.parametrize("geometry, sides", [(TETRAHEDRA, "free"), (PERIODIC, "periodic"),
                                             (HEXAHEDRA, "absorbing")],
                         ids=["tetrahedra", "periodic tetrahedra", "hexahedra"])
def test_neither_ranks_nor_the_mixed_multigrid_change_the_answer(case, geometry, sides):
    case.write_layers([(*MATERIALS[0], 0.2, 0.0005), *MATERIALS[1:]])
    settings = {**write_mesh(case, geometry), **PLACES, "Ground/Sides": sides, "Solver/Tolerance": 1e-8,
                "Discretization/End time": 0.3}
    serial = case.run(settings)
    mixed = case.run({**settings, "Solver/Method": "multigrid", "Solver/Coarse levels": "hexahedra"}, ranks=2)
    # Under tetrahedra, the octree's levels solve the last one, unless nodes are tied.
    expected = {"free": "V-cycle over", "periodic": "Trilinos ML", "absorbing": "Q1"}
    assert expected[sides] in str(mixed.summary["solver"]["levels"][-1])
    for other in (mixed, case.run(settings, ranks=3)):
        for name in POINTS:
            assert misfit(other[name].motion, serial[name].motion) < 1e-4, name


def test_inverted_cells_are_turned_over(case):
    case.write_layers(MATERIALS)
    settings = {**write_mesh(case, TETRAHEDRA + "Mesh.MshFileVersion = 2.2;\n"), **PLACES,
                "Discretization/End time": 0.3, "Output/Snapshot every": 0.3}
    sound, path = case.run(settings), case.folder / "ground.msh"
    # Swaps the last two vertices of each tetrahedron with an even number.
    text, count = re.subn(r"^(\d*[02468] 4 2(?: \d+){4}) (\d+) (\d+)$", r"\1 \3 \2", path.read_text(),
                          flags=re.MULTILINE)
    assert count == sound.summary["cells"] // 2
    path.write_text(text)
    inverted = case.run(settings)
    assert layer_volumes(last_snapshot(inverted)) == pytest.approx([6 * 4 * 4, 6 * 4 * 6])
    for name in POINTS:
        assert misfit(inverted[name].motion, sound[name].motion) < 1e-4, name


CYLINDER = """SetFactory("OpenCASCADE");
Cylinder(1) = {0, 0, -4, 0, 0, 4, 4};
Physical Volume("soft") = {1};
Mesh.MeshSizeMax = 2.5;
Mesh.MinimumCirclePoints = 10;
"""


def test_tagged_curved_side_keeps_the_flat_answer(case):
    case.write_layers([MATERIALS[0], ROCK])
    results = case.run({**write_mesh(case, CYLINDER + 'Physical Surface("side") = {1};\n'),
                        "Discretization/Time step": 0.002, "Output/Receivers": "top: 2, 2, 0"})
    expected = exact.acceleration([LAYERS[0], ROCK], results["top"].time, constant_q_at=1)
    assert misfit(results["top"].acceleration, expected) < 0.015


def test_untagged_curved_side_is_not_silently_free(case):
    """The triangles on a curved wall lean a little, so they are not vertical."""
    case.write_layers([MATERIALS[0], ROCK])
    results = case.run({**write_mesh(case, CYLINDER), "Output/Receivers": "top: 2, 2, 0"})
    is_flat = misfit(results["top"].acceleration, results.column("top").acceleration) < 0.015
    assert is_flat or any("side" in warning for warning in results.summary["warnings"])


# The geometry, changed settings, and what the message must hold.
FAULTS = {
    "unknown volume": (TETRAHEDRA.replace("firm", "gravel"), {}, ["ground.msh", "gravel", "firm"]),
    "unequal sides": (TETRAHEDRA + "MeshSize{1} = 0.5;\n", {"Ground/Sides": "periodic"},
                      ["Ground/Sides", "Periodic Surface"]),
    "size as well": (HEXAHEDRA, {"Ground/Size": "6, 4"}, ["Ground/Size", "Ground/Mesh file"]),
    "receiver beside": (HEXAHEDRA, {"Output/Receivers": "stray: 3, 2, 0"}, ["stray", "500000 to 500006"]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_named_once(case, fault):
    geometry, changes, words = FAULTS[fault]
    case.write_layers(MATERIALS)
    message = error_message(case.launch({**write_mesh(case, geometry), **PLACES, **changes}, ranks=2), 2)
    assert [word for word in words if word not in message] == [], message
    assert not case.output.exists()


@pytest.mark.skipif(not SHARED.is_dir(), reason=f"there is no {SHARED}")
@pytest.mark.parametrize("file, name, cells, volume", [
    ("soil_column_tet10_v22.msh", "solid", 480, 10),
    ("pylith_faults_tet4_v41_binary.msh", "material-id:1", 17684, 1.92e14),
    ("specfem_box_hex8_v22.msh", "vol1", 320, None)])
def test_real_mesh_loads_and_takes_a_step(case, file, name, cells, volume):
    case.write_layers([(name, "", 800, 1600, 2200, 0.01), ROCK])
    results = case.run({"Ground/Mesh file": SHARED / "data" / "meshes" / file, "Ground/Size": None,
                        "Output/Receivers": None, "Discretization/End time": 0.005,
                        "Output/Snapshot every": 0.005})
    assert [results.summary["cells"], results.summary["steps"]] == [cells, 1]
    stated = results.summary["layers"][0]["volume"]
    assert layer_volumes(last_snapshot(results)) == pytest.approx([stated], rel=1e-3)
    assert volume is None or stated == pytest.approx(volume)
