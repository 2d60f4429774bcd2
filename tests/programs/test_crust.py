"""crustal_deformation against the closed forms of Okada (1985) and Mogi (1958)."""

import numpy as np
import pytest

from harness import error_message, launch
from viewers import cell_values, point_values, read

MU, NU, YEAR = 3e10, 0.25, 365.25 * 86400
HALF_SPACE = f"thickness,shear_modulus,poisson_ratio\n,{MU},{NU}\n"
FAULT = "east,north,depth,length,width,strike,dip,rake,slip,opening\n"
CHAMBER = "east [km],north [km],depth [km],radius,pressure [MPa]\n500,4000,4,800,10\n"
PLACES = np.array([(x, y) for x in (-9e3, -2e3, 3e3, 12e3) for y in (-7e3, -1.5e3, 2.5e3, 6e3)])


def start(folder, tables, places=PLACES, settings=(), ranks=1):
    (folder / "case.prm").write_text("")
    options = [f"--set={setting}" for setting in settings]
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text)
        options.append(f"--set={'Crust' if name == 'Layers' else 'Sources'}/{name}={name}.csv")
    receivers = "; ".join(f"r{k}: {x}, {y}, 0" for k, (x, y) in enumerate(places))
    return launch(["case.prm", "--overwrite", f"--set=Output/Receivers={receivers}", *options], folder, ranks,
                  "crustal_deformation")


def run(folder, tables, places=PLACES, settings=(), ranks=1):
    """The displacements by time, place and axis."""
    process = start(folder, tables, places, settings, ranks)
    assert process.returncode == 0, process.stderr
    return np.stack([np.loadtxt(folder / f"output/receivers/r{k}.csv", delimiter=",", skiprows=1, ndmin=2)[:,
                                                                                                           1:]
                     for k in range(len(places))], axis=1)


def okada(x, y, depth, length, width, dip, slips):
    """The fault strikes along x from 0 on. Its lower edge is at y = 0 and this depth, and it rises with y."""
    s, c, ratio = np.sin(dip), np.cos(dip), 1 - 2 * NU
    p, q = y * c + depth * s, y * s - depth * c

    def corner(xi, eta):
        r, big_x, yt, dt = np.sqrt(xi**2 + eta**2 + q**2), np.hypot(xi, q), eta * c + q * s, eta * s - q * c
        i5 = ratio * 2 / c * np.arctan(
            (eta * (big_x + q * c) + big_x * (r + big_x) * s) / (xi * (r + big_x) * c))
        i4 = ratio / c * (np.log(r + dt) - s * np.log(r + eta))
        i3 = ratio * (yt / (c * (r + dt)) - np.log(r + eta)) + s / c * i4
        i2, i1 = -ratio * np.log(r + eta) - i3, -ratio * xi / (c * (r + dt)) - s / c * i5
        angle, a, b = np.arctan(xi * eta / (q * r)), q / (r * (r + eta)), q / (r * (r + xi))
        along = [xi * a + angle + i1 * s, yt * a + q * c / (r + eta) + i2 * s,
                 dt * a + q * s / (r + eta) + i4 * s]
        up = [q / r - i3 * s * c, yt * b + c * angle - i1 * s * c, dt * b + s * angle - i5 * s * c]
        apart = [q * a - i3 * s**2, -dt * b - s * (xi * a - angle) - i1 * s**2,
                 yt * b + c * (xi * a - angle) - i5 * s**2]
        return (slips[2] * np.array(apart) - slips[0] * np.array(along) - slips[1] * np.array(up)) / (
            2 * np.pi)

    return (corner(x, p) - corner(x, p - width) - corner(x - length, p) + corner(x - length, p - width)).T


def worst(values, exact):
    return np.linalg.norm(values - exact, axis=-1).max() / np.linalg.norm(exact, axis=-1).max()


def test_the_closed_form_gives_okadas_own_check():
    assert okada(2, 3, 4, 3, 2, np.radians(70), (1, 0, 0)) == pytest.approx([-8.689e-3, -4.298e-3, -2.747e-3],
                                                                            rel=1e-3)


@pytest.mark.parametrize("top, strike, dip, rake, opening, ranks", [
    (2e3, 30, 40, 70, 0, 1), (0, 90, 89.99, 180, 0, 2), (3e3, 200, 65, -90, 1, 3)])
def test_a_fault_moves_the_surface_as_okada_says(tmp_path, top, strike, dip, rake, opening, ranks):
    length, width = 10e3, 6e3
    row = f"0,0,{top},{length},{width},{strike},{dip},{rake},2,{opening}\n"
    ours = run(tmp_path, {"Layers": HALF_SPACE, "Faults": FAULT + row}, ranks=ranks)[0]
    strike, dip, rake = np.radians([strike, dip, rake])
    axes = np.array([[np.sin(strike), np.cos(strike), 0], [-np.cos(strike), np.sin(strike), 0], [0, 0, 1]])
    x, y = axes[:2, :2] @ PLACES.T
    exact = okada(x + length / 2, y + width * np.cos(dip), top + width * np.sin(dip), length, width, dip,
                  (2 * np.cos(rake), 2 * np.sin(rake), opening)) @ axes
    assert worst(ours, exact) < 0.02


def test_a_chamber_lifts_the_surface_as_mogi_says_and_on_while_the_rock_flows(tmp_path):
    places = np.vstack([PLACES, (0, 0)])
    layers = f"Thickness;Shear modulus [GPa];Poisson ratio;Viscosity [Pa s]\n7000;30;0,25;{MU * YEAR:.0f}\n" \
             f";30;0,25;{MU * YEAR:.0f}\n"
    ours = run(tmp_path, {"Layers": layers, "Chambers": CHAMBER}, places + (5e5, 4e6), ["Time/Years=1, 3"],
               ranks=2)
    offsets = np.column_stack([places, np.full(len(places), 4e3)])
    mogi = (1 - NU) * 1e7 * 800**3 / MU * offsets / np.linalg.norm(offsets, axis=1, keepdims=True) ** 3
    # By the correspondence principle, with the bulk modulus 5/3 of the shear modulus.
    for values, years in zip(ours, [0, 1, 3]):
        assert worst(values, mogi * (1 + 0.2 * (1 - np.exp(-years / 1.2)))) < 0.02, years
    grid = read(sorted((tmp_path / "output/snapshots").glob("*.pvtu"))[-1])
    assert cell_values(grid, "stress").shape[1] == 9 and point_values(grid, "displacement").shape[1] == 3


def test_a_soft_layer_over_a_long_fault_follows_its_images(tmp_path):
    """Rybicki's (1971) series for a screw dislocation in the half-space under a layer."""
    layers = f"thickness,shear_modulus,poisson_ratio\n3000,{MU / 4},{NU}\n,{MU},{NU}\n"
    x = np.array([2e3, 5e3, 9e3])
    ours = run(tmp_path, {"Layers": layers, "Faults": FAULT + "0,0,4e3,480e3,6e3,0,90,0,1,0\n"},
               np.column_stack([x, 0 * x]), ranks=2)[0, :, 1]
    reflection = (1 / 4 - 1) / (1 / 4 + 1)
    exact = sum((1 - reflection) * reflection**k / np.pi
                * (np.arctan(x / (4e3 + 6e3 * k)) - np.arctan(x / (10e3 + 6e3 * k))) for k in range(40))
    assert ours == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("tables, words", [
    ({"Layers": HALF_SPACE}, "Nothing deforms"),
    ({"Layers": "thickness,shear_modulus,poisson_ratio\n,30,0.25\n", "Chambers": CHAMBER}, "not between"),
    ({"Layers": "thickness,shear_modulus,poisson_ratio,viscosty\n,3e10,0.25,1e19\n", "Chambers": CHAMBER},
     "viscosity"),
    ({"Layers": HALF_SPACE, "Chambers": CHAMBER.replace("4,800", "1,800")}, "radii"),
    ({"Layers": HALF_SPACE, "Faults": FAULT + "0,0,0,1e3,1e3,0,120,0,1,0\n"}, "dip"),
    ({"Layers": HALF_SPACE, "Chambers": CHAMBER}, "same coordinates")])
def test_bad_input_is_named(tmp_path, tables, words):
    assert words in error_message(start(tmp_path, tables), 2)
    assert not (tmp_path / "output").exists()
