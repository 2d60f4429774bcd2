"""Constant-Q damping against exact solutions, and tabulated curves against the law that they sample."""

import numpy as np
import pytest

import exact
from harness import ROCK, YIELDING, misfit

DAMPED = [("peat", 4, 150, 400, 1600, 0.1), ("sand", 6, 280, 700, 1900, 0.04), ROCK]
PLACES = {"Output/Receivers": "centre: 2, 2, 0; edge: 4, 1.3, 0; corner: 0, 0, 0; deep: 1, 3, 5.3"}


@pytest.mark.parametrize("element, size, sides, kind, reference, ranks", [
    ("tetrahedron", "0, 0", "free field", "within", 1, 1),
    ("tetrahedron", "4, 4", "free field", "outcrop", 5, 2),
    ("hexahedron", "4, 4", "free field", "within", 5, 1),
    ("hexahedron", "4, 0", "periodic", "outcrop", 1, 1),
    ("discontinuous hexahedron", "4, 4", "free field", "outcrop", 1, 2)])
def test_constant_q_layers_move_as_the_exact_solution(case, element, size, sides, kind, reference, ranks):
    case.write_layers(DAMPED)
    results = case.run({**PLACES, "Discretization/Element": element, "Ground/Size": size,
                        "Ground/Sides": sides, "Input motion/Kind": kind, "Discretization/Cell size": 2,
                        "Discretization/Time step": 0.002, "Damping/Reference frequency": reference},
                       ranks=ranks)
    for name, entry in results.summary["receivers"].items():
        trace = results[name]
        expected = exact.acceleration(DAMPED, trace.time, entry["depth"], kind == "within",
                                      constant_q_at=reference)
        assert misfit(trace.acceleration, expected) < 0.015, name


@pytest.mark.parametrize("element", ["tetrahedron", "hexahedron", "discontinuous hexahedron"])
def test_saturated_soil_moves_as_the_exact_solution(case, element):
    """With the default cells. Vertical shaking tests the averaged pressure."""
    layers = [("clay", 8, 150, 1500, 1600, 0.02), ROCK]
    case.write_layers(layers)
    results = case.run({"Discretization/Element": element, "Ground/Size": "6, 6",
                        "Discretization/Time step": 0.002,
                        "Output/Receivers": "centre: 3, 3, 0; edge: 6, 1.3, 0; corner: 0, 0, 0"})
    assert results.summary["layers"][0]["volumetric_strain"] == "averaged"
    expected = exact.acceleration(layers, results["centre"].time, constant_q_at=1)
    for place in ["centre", "edge", "corner"]:
        assert misfit(results[place].acceleration, expected) < 0.02, place


def test_fourier_amplification_gives_the_damping_across_the_band(case):
    """Without a contrast at the base there is no resonance, and damping alone sets the amplitude."""
    def layers(damping):
        return [("soil", 100, 200, 400, 1800, damping), ("below", "", 200, 400, 1800, "")]

    case.write_layers(layers(0.05))
    results = case.run({"Damping/Band": "0.5, 10", "Damping/Reference frequency": 2,
                        "Discretization/End time": 5, "Discretization/Time step": 0.0025,
                        "Discretization/Spectral radius": 1})
    whole = results.table("fourier/top.csv")
    # Below 1 Hz, the layer is too thin for the damping of P waves to show.
    for axis, lowest in [("x", 0.5), ("z", 1)]:
        table = whole[(whole["frequency"] >= lowest) & (whole["frequency"] <= 10)]
        assert len(table) > 100
        least, most = (np.abs(exact.transfer(layers(damping), 2 * np.pi * table["frequency"], 0, axis == "z",
                                             False, constant_q_at=2)) for damping in (0.0525, 0.0475))
        gain = table[f"amplification_{axis}"]
        assert list(table["frequency"][(gain < least) | (gain > most)]) == [], axis


@pytest.mark.parametrize("sides", ["free field", "periodic"])
def test_yielding_block_moves_as_the_column_under_constant_q(case, sides):
    case.write_layers(YIELDING)
    results = case.run({"Ground/Size": "2, 2", "Ground/Sides": sides, "Discretization/Cell size": 1,
                        "Output/Receivers": "centre: 1, 1, 0; edge: 2, 0.7, 0; corner: 0, 0, 0"})
    assert results.summary["layers"][0]["peak_strain"] > YIELDING[0][7]
    column = case.run({"Discretization/Cell size": 1})["top"]
    for place in ["centre", "edge", "corner"]:
        assert misfit(results[place].velocity, column.velocity) < 0.01, place


def test_cut_steps_keep_the_damping_and_the_free_field(case):
    case.write_layers([("silt", 8, 150, 400, 1700, 0.1, 0.2, 0.0005), ROCK])
    settings = {**PLACES, "Discretization/Cell size": 1, "Discretization/End time": 0.5}
    column = case.run(settings)
    block = case.run({**settings, "Ground/Size": "4, 4", "Solver/Iteration limit": 4})
    assert column.summary["solver"]["step_cuts"] == 0 and block.summary["solver"]["step_cuts"] > 20
    for place in ["centre", "edge", "corner"]:
        assert misfit(block[place].velocity, column["centre"].velocity) < 0.02, place


def ramberg_osgood_strain(modulus_ratio, hmax, reference_strain):
    exponent = 2 * np.pi * hmax / (2 - np.pi * hmax)
    return reference_strain / (2 * modulus_ratio) * (1 / modulus_ratio - 1) ** (1 / exponent)


def test_tabulated_curve_is_the_soil_that_it_samples(case):
    hmax, reference_strain = YIELDING[0][6:]
    case.write_layers(YIELDING)
    law = case.run()

    ratios = 1 / (1 + np.geomspace(0.003, 20, 25))
    strains = ramberg_osgood_strain(ratios, hmax, reference_strain)
    np.savetxt(case.folder / "curve.csv", np.column_stack([strains, ratios]), fmt="%.8g", delimiter=",",
               header="strain,modulus_ratio", comments="")
    case.write_layers([(*YIELDING[0][:6], "curve.csv"), *YIELDING[1:]],
                      "name,thickness,vs,vp,density,damping,curve")
    tabulated = case.run()
    assert [run.summary["layers"][0]["soil"] for run in (law, tabulated)] == ["Ramberg-Osgood", "curve"]
    assert law.summary["layers"][0]["peak_strain"] > reference_strain
    assert misfit(tabulated["top"].velocity, law["top"].velocity) < 0.005
    # The short waves of reversals depend on where each fit puts its yield surfaces.
    assert misfit(tabulated["top"].acceleration, law["top"].acceleration) < 0.04

    for run in (law, tabulated):
        curves = run.table("soil_curves.csv")
        assert curves["strain"].min() <= 1e-6 and curves["strain"].max() == pytest.approx(0.03)
        expected = np.interp(np.log(curves["strain"]), np.log(strains), ratios)
        assert curves["target_modulus_ratio"] == pytest.approx(expected, abs=0.005)
        assert curves["modulus_ratio"] == pytest.approx(expected, abs=0.02)
        for name in ("target_damping", "damping"):
            assert curves[name] == pytest.approx(hmax * (1 - expected), abs=0.015), name

        # The band that the spectra may be trusted in shrinks with the secant wave speed.
        silt = run.summary["layers"][0]
        softened = np.interp(np.log(silt["peak_strain"]), np.log(strains), ratios)
        assert silt["softened_frequency"] == pytest.approx(
            2 * 150 * min(2 * np.sqrt(softened), 1) / (10 * silt["cell_height"]), rel=0.01)
