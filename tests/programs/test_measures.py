"""Maps, spectra, ratios, strains and stresses, against the receivers' histories and exact solutions."""

import numpy as np
import pytest
from osgeo import gdal

import exact
from ground import HEXAHEDRA, on_both_shapes, receivers, write_raster
from harness import ELASTIC, ROCK, YIELDING, misfit
from viewers import cell_sizes, cell_values, point_values, points_of, raster_value, read, reproject

ORIGIN, SIZE = np.array([-10, -4]), np.array([16, 12])
CORNERS = {"south_west": (0, 0), "south_east": (16, 0), "north_west": (0, 12), "north_east": (16, 12)}
INSIDE = {"datum": (10, 4), "low": (2, 2), "high": (14, 10), "north": (2, 10)}
COMPONENTS = ["xx", "yy", "zz", "xy", "yz", "xz"]


def slope(x, y):
    return 20 + x / 4 + y / 8


@pytest.fixture(scope="module", params=[{}, HEXAHEDRA], ids=["tetrahedra", "hexahedra"])
def hillside(module_case, request):
    """Free sides and a slope make each place move in its own way. The receivers are given in degrees."""
    write_raster(module_case.folder / "terrain.asc", slope, SIZE, 2, ORIGIN)
    module_case.write_layers([("soil", 12, 200, 500, 1800, 0.1), ROCK], "name,bottom,vs,vp,density,damping")
    # The corners are moved inside by a rounding error's width.
    places = {name: reproject(ORIGIN + np.clip(point, 1e-4, SIZE - 1e-4), 6677, 4326)
              for name, point in {**CORNERS, **INSIDE}.items()}
    # By definition, this is the origin of Japan's zone IX.
    places["datum"] = (139 + 50 / 60, 36)
    (module_case.folder / "points.csv").write_text("name,latitude,longitude,depth\n" + "".join(
        f"{name},{latitude:.12f},{longitude:.12f},0\n" for name, (longitude, latitude) in places.items()))
    return module_case.run({
        **request.param, "Ground/Terrain": "terrain.asc", "Ground/Projection": "EPSG:6677",
        "Ground/Origin": "-10, -4", "Ground/Size": "16, 12", "Ground/Sides": "free", "Ground/Base margin": 0,
        "Discretization/End time": 2, "Output/Receivers": "points.csv", "Output/Periods": "0.1, 0.3, 0.5",
        "Output/Map periods": 0.3}, ranks=2)


def oscillator(acceleration, step, period, damping):
    """The relative displacement and velocity, solved in the frequency domain."""
    count, natural = 8192, 2 * np.pi / period
    omega = 2 * np.pi * np.fft.rfftfreq(count, step)[:, None]
    response = -np.fft.rfft(acceleration, count, axis=0) / (
        natural**2 - omega**2 + 2j * damping * natural * omega)
    return [np.fft.irfft(factor * response, count, axis=0) for factor in (1, 1j * omega)]


def peaks_by_azimuth(history):
    angles = np.radians(np.arange(180))
    return np.abs(history[:, :2] @ [np.cos(angles), np.sin(angles)]).max(axis=0)


def spectrum(trace, period):
    """PSA east, north and up, and RotD50."""
    pseudo = (2 * np.pi / period) ** 2 * oscillator(trace.acceleration, trace.time[1], period, 0.05)[0]
    return [*np.abs(pseudo).max(axis=0), np.median(peaks_by_azimuth(pseudo))]


def measures(trace):
    step, horizontal = trace.time[1], trace.acceleration[:, :2]
    velocities = [peaks_by_azimuth(oscillator(horizontal, step, period, 0.2)[1])
                  for period in np.linspace(0.1, 2.5, 49)]
    return {"pga": np.linalg.norm(horizontal, axis=1).max(),
            "pgv": np.linalg.norm(trace.velocity[:, :2], axis=1).max(),
            "pga_vertical": np.abs(trace.acceleration[:, 2]).max(),
            "arias": np.pi / (2 * 9.80665) * step * np.sum(horizontal**2),
            "si": np.trapz(velocities, dx=0.05, axis=0).max() / 2.4,
            "rotd50_0.3s": spectrum(trace, 0.3)[3]}


def test_receivers_in_degrees_find_their_place(hillside):
    for name, point in {**CORNERS, **INSIDE}.items():
        entry = hillside.summary["receivers"][name]
        assert [entry["east"], entry["north"], entry["elevation"]] == pytest.approx(
            [*(ORIGIN + point), slope(*point)], abs=1e-3), name


def test_surface_map_and_summary_hold_the_measures_of_the_histories(hillside):
    grid = read(hillside.folder / "surface.vtu")
    x, y, z = (points_of(grid) - [*ORIGIN, 0]).T
    assert z == pytest.approx(slope(x, y))
    assert cell_sizes(grid, "Area").sum() == pytest.approx(16 * 12 * np.linalg.norm([1, 1 / 4, 1 / 8]))
    for name, (east, north) in CORNERS.items():
        entry, node = hillside.summary["receivers"][name], np.argmin(np.hypot(x - east, y - north))
        for measure, value in {**measures(hillside[name]), "jma_intensity": entry["jma_intensity"]}.items():
            mapped = point_values(grid, measure)[node]
            assert [mapped, entry.get(measure, value)] == pytest.approx([value] * 2, rel=0.01), measure


def test_geotiffs_lie_on_the_map_and_agree_with_the_receivers(hillside):
    files = {entry["name"]: hillside.folder / entry["file"] for entry in hillside.summary["maps"]}
    assert set(files.values()) == set((hillside.folder / "maps").iterdir())
    for path in files.values():
        raster = gdal.Open(str(path))
        assert raster.GetSpatialRef().GetAuthorityCode(None) == "6677"
        transform = raster.GetGeoTransform()
        assert gdal.ApplyGeoTransform(transform, 0, raster.RasterYSize) == pytest.approx(ORIGIN)
        assert gdal.ApplyGeoTransform(transform, raster.RasterXSize, 0) == pytest.approx(ORIGIN + SIZE)
        assert np.isfinite(raster.ReadAsArray()).all()
    expected = {name: measures(hillside[name]) for name in INSIDE}
    assert np.ptp([values["arias"] for values in expected.values()]) > 0.2 * expected["low"]["arias"]
    for name, point in INSIDE.items():
        for measure, value in expected[name].items():
            assert raster_value(files[measure], ORIGIN + point) == pytest.approx(value, rel=0.02), measure


def test_spectra_and_ratios_are_those_of_the_history_and_the_local_layers(hillside):
    trace, column = hillside["high"], hillside.column("high")
    layers = [("soil", slope(*INSIDE["high"]) - 12, 200, 500, 1800, 0.1), ROCK]
    assert misfit(column.acceleration, exact.acceleration(layers, column.time, constant_q_at=1)) < 0.03

    spectra, ratios = hillside.table("spectra/high.csv"), hillside.table("ratios/high.csv")
    assert spectra.dtype.names == ("period", "psa_x", "psa_y", "psa_z", "rotd50", "horizontal")
    for period, row, ratio_row in zip([0.1, 0.3, 0.5], spectra, ratios, strict=True):
        own, flat = np.array(spectrum(trace, period)), np.array(spectrum(column, period))
        assert list(row) == pytest.approx([period, *own, own[3]], rel=0.01)
        assert list(ratio_row) == pytest.approx([period, flat[3], *(own / flat)], rel=0.01)
    own, flat = measures(trace), measures(column)
    assert hillside.summary["receivers"]["high"]["ratio_to_1d"] == pytest.approx(
        {name: own[name] / flat[name] for name in ("pga", "pgv", "si")}, rel=0.01)


def test_flat_layers_have_a_ratio_of_one(case):
    case.write_layers(YIELDING)
    results = case.run({"Ground/Size": "2, 2", "Discretization/Cell size": 1,
                        "Output/Receivers": "top: 1, 1, 0; deep: 2, 0, 5"})
    for name, entry in results.summary["receivers"].items():
        assert list(entry["ratio_to_1d"].values()) == pytest.approx([1] * 3, rel=0.02), name
        assert results.table(f"ratios/{name}.csv")["ratio_rotd50"] == pytest.approx(1, rel=0.02), name
    profile = results.table("peak_strain/top.csv")
    assert profile["strain"] == pytest.approx(profile["strain_1d"], rel=0.05)


def tensors(results, name, kind):
    table = results.table(f"stress_strain/{name}.csv")
    return np.column_stack([table[f"{kind}_{component}"] for component in COMPONENTS])


def hooke(layer, strain):
    _, _, vs, vp, density, _ = layer
    normal = np.array([1, 1, 1, 0, 0, 0])
    volume = (strain @ normal)[..., None]
    return density * ((vp**2 - 2 * vs**2) * volume * normal + vs**2 * (1 + normal) * strain)


def test_strain_is_the_gradient_of_the_motion_and_stress_follows_hooke(case):
    centre, gap = np.array([1.3, 2.9, 4.4]), 0.02
    # Depth counts downwards.
    points = {f"{axis}{sign}": centre + sign * gap * np.array([1, 1, -1]) * np.eye(3)[axis]
              for axis in range(3) for sign in (1, -1)}
    results = case.run({"Ground/Size": "6, 4", "Ground/Sides": "free", "Discretization/Cell size": 2,
                        "Discretization/End time": 0.4, **receivers({"centre": centre, **points})}, ranks=2)
    gradient = [(results[f"{j}1"].displacement - results[f"{j}-1"].displacement).T / (2 * gap)
                for j in range(3)]
    strain = tensors(results, "centre", "strain")
    expected = [gradient[i][j] + (i != j) * gradient[j][i]
                for i, j in [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2)]]
    assert misfit(strain, np.column_stack(expected)) < 0.005
    assert misfit(tensors(results, "centre", "stress"), hooke(ELASTIC[0], strain)) < 1e-4


@pytest.mark.parametrize("soil, tolerance", [
    ((400, 1700, 0.1), 0.001), ((400, 1700, 0.05, 0.2, 0.0003), 0.005), ((1500, 1700, 0.05), 0.02)],
    ids=["damped", "yielding", "saturated"])
def test_stress_carries_the_inertia_of_the_soil_above(case, soil, tolerance):
    """In saturated soil the pressure is averaged over a cell, and so is less exact."""
    case.write_layers([("silt", 6, 150, *soil), ROCK])
    depth, (nodes, weights) = 4.3, np.polynomial.legendre.leggauss(40)
    points = {f"above{k}": (0, 0, depth * (1 + node) / 2) for k, node in enumerate(nodes)}
    results = case.run({"Discretization/Cell size": 0.125, "Discretization/Time step": 0.002,
                        **receivers({"deep": (0, 0, depth), **points})})
    inertia = 1700 * depth / 2 * sum(w * results[name].acceleration for w, name in zip(weights, points))
    assert misfit(tensors(results, "deep", "stress")[:, [5, 4, 2]], -inertia) < tolerance


@on_both_shapes
def test_peak_strains_and_stresses_are_those_of_the_exact_layers(case, element):
    layers = [("soft", 4, 150, 400, 1700, 0), ("Firm sand", 6, 300, 700, 1900, 0), ROCK]
    case.write_layers(layers)
    results = case.run({**element, "Ground/Size": "2, 2", "Discretization/Cell size": 1,
                        "Discretization/Time step": 0.002, "Output/Stress layers": "firm sand",
                        "Output/Receivers": "top: 0.7, 1.2, 0"}, ranks=2)
    time = results["top"].time

    def peak_shear(strain):
        return np.sqrt(4 / 3 * strain[..., 2] ** 2 + strain[..., 4] ** 2 + strain[..., 5] ** 2).max()

    profile = results.table("peak_strain/top.csv")
    assert profile["depth"] == pytest.approx(np.arange(10) + 0.5)
    assert list(profile["layer"]) == [0] * 4 + [1] * 6
    expected = [max(peak_shear(exact.strain(layers, time, depth + side)) for side in (-0.49, 0, 0.49))
                for depth in profile["depth"]]
    assert profile["strain"] == pytest.approx(expected, rel=0.02)
    assert profile["strain_1d"] == pytest.approx(expected, rel=0.02)

    strain = np.array([exact.strain(layers, time, depth) for depth in np.linspace(4.01, 9.99, 7)])
    principal = np.linalg.eigvalsh(hooke(layers[1], strain)[..., [[0, 3, 5], [3, 1, 4], [5, 4, 2]]])
    expected = {"von_mises": np.sqrt(3) * 1900 * 300**2 * peak_shear(strain), "tension": principal.max(),
                "compression": -principal.min()}
    assert results.summary["stresses"] == [pytest.approx({"layer": "Firm sand", **expected}, rel=0.02)]
    grid = read(results.folder / "stresses.vtu")
    assert cell_sizes(grid).sum() == pytest.approx(2 * 2 * 6)
    assert {name: cell_values(grid, name).max() for name in expected} == pytest.approx(expected, rel=0.02)
