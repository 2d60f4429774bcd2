"""The exact solutions of the package verification in limiting cases, and a cheap part of scripts/verify."""

import numpy as np
import pytest

from harness import BIN, ROOT, execute
from verification import make_inputs
from verification.exact import flat_layers, lamb, round_valley, wavenumber
from verification.exact.damping import constant_q
from verification.folders import INPUTS
from verification.series import low_pass, respond, response_spectrum, ricker
from verification.tables import Layer, read_columns

SOIL, ROCK = Layer("soil", 20, 200, 500, 1800), Layer("rock", np.inf, 1000, 1000 * np.sqrt(3), 2200)
RIGIDITY = ROCK.density * ROCK.vs**2
OMEGA = 2 * np.pi * np.linspace(0.1, 12, 40) - 0.1j


def test_constant_q_has_its_damping_everywhere_and_its_speed_at_the_reference():
    factor = constant_q(0.07, 2 * np.pi * np.array([0.01, 2, 300]), 2)
    assert factor.imag / (2 * factor.real) == pytest.approx(0.07)
    assert (factor[1] ** -0.5).real == pytest.approx(1)


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("rigid_base", [False, True])
def test_two_like_layers_have_the_closed_form_of_one(vertical, rigid_base):
    speed, below = (SOIL.vp, ROCK.vp) if vertical else (SOIL.vs, ROCK.vs)
    contrast = 0 if rigid_base else SOIL.density * speed / (ROCK.density * below)
    phase = OMEGA * 40 / speed
    assert flat_layers.transfer([SOIL, SOIL, ROCK], OMEGA, 30, vertical, rigid_base) == pytest.approx(
        np.cos(0.75 * phase) / (np.cos(phase) + 1j * contrast * np.sin(phase)))


@pytest.mark.parametrize("distance", [0, 35, 49, 80])
def test_a_valley_of_rock_or_of_no_size_leaves_the_free_field(distance):
    assert round_valley.transfer(ROCK, ROCK, 50, OMEGA, distance) == pytest.approx(1)
    assert round_valley.transfer(SOIL, ROCK, 50, OMEGA / 1e4, distance) == pytest.approx(1, abs=1e-4)


def test_displacement_and_traction_are_continuous_at_the_edge_of_a_valley():
    gap = 1e-5
    u = [round_valley.transfer(SOIL, ROCK, 50, OMEGA, 50 + k * gap) for k in (-2, -1, 1, 2)]
    assert u[1] == pytest.approx(u[2], rel=1e-3)
    assert SOIL.density * SOIL.vs**2 * (u[1] - u[0]) == pytest.approx(RIGIDITY * (u[3] - u[2]), rel=1e-2)


def test_lambs_solution_starts_with_the_p_wave_and_ends_as_boussinesqs():
    def force(time):
        return np.sin(np.pi / 2 * np.clip(time / 0.1, 0, 1)) ** 2

    before, after, late = lamb.vertical_displacement(ROCK, 1000, force, np.array([0.57, 0.65, 1.2]))
    assert before == 0 and after < 0
    assert late * 1000 * RIGIDITY == pytest.approx((1 - 0.25) / (2 * np.pi))
    assert lamb.step_response(np.array([lamb.P_ARRIVAL])) == pytest.approx(0, abs=1e-12)
    assert np.ptp(lamb.step_response(np.array([1 - 1e-9, 1 + 1e-9]))) < 1e-6


X, Y, DEPTH = 900, -1400, 2000
DISTANCE = np.linalg.norm([X, Y, DEPTH])


def static_displacement(moment):
    """In a half-space, times the rigidity."""
    return RIGIDITY * wavenumber.transfer(ROCK._replace(thickness=500), ROCK, DEPTH, np.array(moment),
                                          np.array([[X, Y]]), np.array([-0.003j]), 100)[0, 0]


def test_a_slow_explosion_is_mogis_source():
    expected = (1 - 0.25) / (3 * np.pi) * np.array([X, Y, DEPTH]) / DISTANCE**3
    assert static_displacement(np.eye(3)) == pytest.approx(expected, rel=1e-3)


def test_slow_slip_on_a_vertical_fault_is_okadas_point_source():
    r, s = DISTANCE, DISTANCE + DEPTH
    strike = 3 * X * Y * np.array([X, Y, DEPTH]) / r**5 + 0.5 * np.array([
        Y * (1 / (r * s**2) - X**2 * (2 * r + s) / (r * s)**3),
        X * (1 / (r * s**2) - Y**2 * (2 * r + s) / (r * s)**3),
        -X * Y * (r + s) / (r**3 * s**2)])
    dip = 3 * Y * DEPTH * np.array([X, Y, DEPTH]) / r**5
    for moment, expected in (([[0, 1, 0], [1, 0, 0], [0, 0, 0]], strike),
                             ([[0, 0, 0], [0, 0, 1], [0, 1, 0]], dip)):
        assert 2 * np.pi * static_displacement(moment) == pytest.approx(expected, rel=2e-3)


def test_far_above_a_source_the_layer_amplifies_as_under_plane_waves():
    omega, moment = OMEGA[8::8], np.array([[0, 0, 1], [0, 0, 2], [1, 2, 3]])
    with_layer, without = (wavenumber.transfer(top, ROCK, 20000, moment, np.zeros((1, 2)), omega, 50)[:, 0]
                           for top in (SOIL, ROCK._replace(thickness=SOIL.thickness)))
    for axis, speed in enumerate([ROCK.vs, ROCK.vs, ROCK.vp]):
        expected = flat_layers.transfer([SOIL, ROCK], omega, 0, axis == 2, False)
        delay = np.exp(-1j * omega * SOIL.thickness / speed)
        assert with_layer[:, axis] / without[:, axis] * delay == pytest.approx(expected, rel=0.02)


def test_a_delay_delays_and_the_low_pass_halves_its_corner():
    time = 0.01 * np.arange(1000)
    pulse = ricker(time - 1, 3)[:, None]
    delayed = respond(lambda omega: np.exp(-1.5j * omega)[:, None], pulse, 0.01, 1000, 25)
    assert delayed[:, 0] == pytest.approx(ricker(time - 2.5, 3), abs=1e-8)
    tone = np.sin(4 * np.pi * time)
    assert low_pass(tone, 0.01, 2)[400:600] == pytest.approx(tone[400:600] / 2, abs=1e-4)


def test_a_tone_resonates_tenfold_at_five_per_cent():
    time = 0.01 * np.arange(4000)
    assert response_spectrum(time, np.sin(4 * np.pi * time), np.array([0.5])) == pytest.approx(10, rel=1e-3)


def test_the_stored_inputs_are_the_generated_ones(tmp_path):
    make_inputs.main(tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
    for file in tmp_path.iterdir():
        assert file.read_text() == (INPUTS / file.name).read_text()


def verify(folder, *arguments):
    return execute([ROOT / "scripts" / "verify", "--bin", BIN, "--output", "out", *arguments], folder)


@pytest.mark.parametrize("name", ["elastic_layer", "damped_layers", "round_valley", "lamb", "yielding_column",
                                  "yielding_valley"])
def test_default_settings_meet_the_reference(tmp_path, name):
    process = verify(tmp_path, f"{name}/default")
    assert process.returncode == 0, process.stdout + process.stderr
    table = (tmp_path / "out" / "table.md").read_text()
    assert table in process.stdout and table.count("| pass |") == 1


def test_a_small_model_of_loh1_with_absorbing_layers(tmp_path):
    process = verify(tmp_path, "loh1_small", "--ranks", "2")
    assert process.returncode == 0, process.stdout + process.stderr
    assert (tmp_path / "out" / "traces.csv").read_text().count("loh1_small") == 6


def test_the_spectra_that_are_compared_are_those_of_the_program(tmp_path):
    verify(tmp_path, "damped_layers/default")
    trace, spectra = (read_columns(tmp_path / "out/damped_layers/default" / kind / "surface.csv")
                      for kind in ("receivers", "spectra"))
    assert response_spectrum(trace["time"], trace["ax"], spectra["period"]) == pytest.approx(
        spectra["psa_x"], rel=0.005)


@pytest.mark.parametrize("setting, words", [("Input motion/Scale=1.03", "% | 2 %"),
                                            ("Ground/Size=wide", "The run failed")])
def test_a_miss_or_a_failed_run_ends_with_status_1(tmp_path, setting, words):
    assert verify(tmp_path, "damped_layers/default", "--set", setting).returncode == 1
    table = (tmp_path / "out" / "table.md").read_text()
    assert setting in table and words in table and "**fail**" in table


@pytest.mark.parametrize("arguments, words", [(["lamp"], "no case 'lamp'"), (["--ranks", "0"], "at least 1"),
                                              (["--bin", "nowhere"], "nowhere/ground_amplification")])
def test_a_wrong_command_runs_nothing(tmp_path, arguments, words):
    process = verify(tmp_path, *arguments)
    assert process.returncode == 2 and words in process.stderr
    assert not (tmp_path / "out").exists()


def test_a_name_selects_a_problem_or_a_variant(tmp_path):
    assert verify(tmp_path, "--list", "loh1", "dg-implicit").stdout.split() == ["elastic_layer/dg-implicit",
                                                                                "loh1/default"]
