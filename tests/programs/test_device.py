"""The GPU's code, run on the host from the parameter file to the receivers."""

import pytest

from district import City, box, column
from ground import EXPLICIT, NO_RECORD, TETRAHEDRA
from harness import ENVIRONMENT, RAYLEIGH, YIELDING, error_message, misfit

BLOCK = {"Ground/Size": "4, 4", "Discretization/Cell size": 2, "Discretization/End time": 0.4,
         "Output/Receivers": "top: 1, 0, 0; deep: 3, 0, 3"}
ON_HOST = {"Solver/Device": "gpu on host"}
SATURATED = [("silt", 4, 150, 1500, *YIELDING[0][4:]), *YIELDING[1:]]


@pytest.mark.parametrize("model, options, ranks", [
    ({}, {}, 1), ({}, {"Solver/Method": "block jacobi", "Solver/Predictor": "none"}, 2),
    ({"Ground/Sides": "periodic", "Input motion/Kind": "within"}, {"Solver/Method": "multigrid"}, 3),
    ({"Ground/Sides": "absorbing", **RAYLEIGH}, {"Solver/FP21 vectors": "false"}, 2),
    ({"Ground/Sides": "free", "Input motion/Kind": "incident"}, {"Solver/FP16 arithmetic": "true"}, 1),
    ({"Ground/Size": "4, 0", "Discretization/Degree": 1}, {}, 2), ({"Ground/Size": "0, 0"}, {}, 3)])
def test_device_equals_the_processor(case, model, options, ranks):
    case.write_layers(SATURATED if "Damping/Model" in model else YIELDING)
    settings = {**BLOCK, **model, "Solver/Tolerance": 1e-8}
    usual, device = case.run(settings), case.run({**settings, **ON_HOST, **options}, ranks=ranks)
    assert [usual.summary["solver"]["device"], device.summary["solver"]["device"]] == ["cpu", "gpu on host"]
    assert device.summary["solver"]["iterations"] > 0
    for name in ["top", "deep"]:
        assert misfit(device[name].motion, usual[name].motion) < 1e-4, name
    for ours, theirs in zip(device.summary["layers"], usual.summary["layers"]):
        assert ours.get("peak_strain") == pytest.approx(theirs.get("peak_strain"), rel=1e-4)


@pytest.mark.parametrize("layers, model, ranks", [
    (YIELDING, {}, 1), (SATURATED, {"Ground/Sides": "periodic", "Input motion/Kind": "within"}, 3),
    (SATURATED, {"Ground/Sides": "absorbing", **RAYLEIGH}, 2),
    (YIELDING, {"Ground/Size": "4, 0", "Discretization/Degree": 1}, 2)])
def test_explicit_steps_equal_the_processors(case, layers, model, ranks):
    case.write_layers(layers)
    settings = {**BLOCK, **EXPLICIT, **model}
    usual, device = case.run(settings), case.run({**settings, **ON_HOST}, ranks=ranks)
    assert "local steps" in device.log and "on the host" in device.log
    for name in ["top", "deep"]:
        assert misfit(device[name].motion, usual[name].motion) < 1e-3, name
    assert device.summary["layers"][0]["peak_strain"] == pytest.approx(
        usual.summary["layers"][0]["peak_strain"], rel=1e-3)


@pytest.mark.parametrize("first, second", [({}, ON_HOST), (ON_HOST, {})])
def test_explicit_steps_resume_on_the_other_side(case, first, second):
    case.write_layers(YIELDING)
    settings = {**BLOCK, **EXPLICIT}
    whole = case.run(settings)
    settings["Output/Directory"] = "halves"
    case.run({**settings, **first, "Discretization/End time": 0.25}, ranks=2)
    assert misfit(case.run({**settings, **second}, ["--resume"])["top"].motion, whole["top"].motion) < 1e-3


@pytest.mark.parametrize("ranks", [1, 3])
def test_explicit_steps_carry_buildings(tmp_path, ranks):
    city = City(tmp_path)
    city.write_features([(box(1008, 2008, 24, 14), {"height": 90}), (box(1012, 2026, 8, 8), {"height": 7})])
    settings = {**EXPLICIT, **TETRAHEDRA, "Buildings/Coupling": "two way", "Discretization/End time": 0.6}
    usual, device = city.run(settings), city.run({**settings, **ON_HOST}, ranks=ranks)
    assert misfit(device["middle"].motion, usual["middle"].motion) < 1e-3
    for name in ["drift", "roof_acceleration", "base_shear"]:
        assert column(device, name) == pytest.approx(column(usual, name), rel=1e-3)


def test_sources_reach_the_device(case):
    (case.folder / "source.csv").write_text(
        "east,north,depth,onset,duration,fx,fy,fz\n2,2,3,0,0.2,1e4,2e4,3e4\n")
    settings = {**BLOCK, "Source/Table": "source.csv", "Ground/Sides": "absorbing", **NO_RECORD}
    device = case.run({**settings, **ON_HOST}, ranks=2)
    assert misfit(device["top"].velocity, case.run(settings)["top"].velocity) < 1e-3


def test_starved_steps_are_cut(case):
    case.write_layers(YIELDING)
    starved = case.run({**BLOCK, **ON_HOST, "Solver/Iteration limit": 5})
    assert starved.summary["solver"]["step_cuts"] > 0
    assert misfit(starved["top"].velocity, case.run(BLOCK)["top"].velocity) < 0.05


@pytest.mark.parametrize("name, value", [
    ("Discretization/Element", "hexahedron"), ("Solver/Method", "amg"), ("Solver/Method", "direct"),
    ("Solver/Method", "inner cg"), ("Solver/Cycle", "multiplicative"), ("Solver/Coarse solver", "cg"),
    ("Solver/Coarse levels", "hexahedra"), ("Ground/Absorbing layers", "true"),
    ("Solver/Time parallel", "true"), ("Solver/Selective multigrid", "true"),
    ("Solver/FP16 messages", "true")])
def test_what_is_not_covered_is_refused_by_name(case, name, value):
    message = error_message(case.launch({**ON_HOST, name: value}), 2)
    assert "Solver/Device" in message and name in message
    assert not case.output.exists()


@pytest.mark.parametrize("coupling, ranks", [("two way", 1), ("two way", 3), ("one way", 2)])
def test_a_city_on_the_device_equals_the_processors(tmp_path, coupling, ranks):
    city = City(tmp_path)
    city.write_features([(box(1008, 2008, 24, 14), {"height": 90}), (box(1012, 2026, 8, 8), {"height": 7})])
    settings = {"Buildings/Coupling": coupling, "Solver/Tolerance": 1e-8, "Discretization/End time": 0.6,
                "Solver/Predictor": "data driven"}
    usual, device = city.run(settings), city.run({**settings, **ON_HOST}, ranks=ranks)
    assert misfit(device["middle"].motion, usual["middle"].motion) < 1e-4
    for name in ["drift", "roof_acceleration", "base_shear"]:
        assert column(device, name) == pytest.approx(column(usual, name), rel=1e-4)
    iterations = [results.summary["solver"]["equilibrium_iterations"] for results in (device, usual)]
    assert iterations[0] < 1.5 * iterations[1]


def test_outputs_need_only_a_part_of_the_state(case):
    case.write_layers([("soil", 24, 150, 300, 1800, 0.02), ("rock", "", 600, 1200, 2200, "")])
    settings = {**BLOCK, "Ground/Size": "24, 24", "Discretization/Cell size": 3, "Output/Snapshot every": 0,
                "Output/Checkpoint every": 0, "Output/Receivers": "top: 1, 1, 0",
                "Solver/Tolerance": 1e-8, "Discretization/End time": 0.5}
    usual, device = case.run(settings), case.run({**settings, **ON_HOST}, ranks=1)
    assert [entry["max"] for entry in device.summary["maps"]] == pytest.approx(
        [entry["max"] for entry in usual.summary["maps"]], rel=1e-4)
    summary = device.summary
    # The surface and the sides of so small a block hold over a quarter of its nodes.
    assert summary["solver"]["bytes_to_and_from_device"] / summary["steps"] < 0.3 * 8 * summary["unknowns"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_missing_gpu_is_a_clear_error(case, monkeypatch, ranks):
    monkeypatch.setitem(ENVIRONMENT, "CUDA_VISIBLE_DEVICES", "")
    message = error_message(case.launch({"Solver/Device": "gpu"}, ranks=ranks), 2)
    assert "GPU" in message and "cpu" in message
    assert not case.output.exists()
