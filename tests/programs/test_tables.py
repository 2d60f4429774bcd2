"""The layer table, the receiver table and the record give one result however they were saved."""

import numpy as np
import pytest

from harness import ROCK, misfit

SETTINGS = {"Output/Receivers": "points.csv", "Discretization/End time": 0.3}
FORMS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "letter case": str.upper,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,,\n", 2) + ",,,\n\n",
    "title": lambda text: "Site B, survey of 2024\n" + text,
}


def in_all_forms(text):
    for name in reversed(FORMS):
        if name != "tabs":
            text = FORMS[name](text)
    return text


@pytest.fixture(scope="module")
def plain(module_case):
    module_case.write_layers([("SILT", 4.5, 150.5, 400, 1700, 0.02, 0.2, 0.0003), ROCK])
    (module_case.folder / "points.csv").write_text("name,east,north,depth\nA,0,0,0\nB,0.5,0,2.25\n")
    texts = {path: path.read_text() for path in module_case.folder.glob("*.csv")}
    assert len(texts) == 3
    return texts, module_case.run(SETTINGS)


@pytest.mark.parametrize("form", [*FORMS, "all at once"])
def test_form_changes_nothing(module_case, plain, form):
    texts, reference = plain
    for path, text in texts.items():
        path.write_bytes(FORMS.get(form, in_all_forms)(text).encode())
    results = module_case.run(SETTINGS)
    assert results.summary["warnings"] == reference.summary["warnings"]
    assert results.summary["receivers"] == reference.summary["receivers"]
    assert np.array_equal(results["B"].motion, reference["B"].motion)


def test_log_in_feet_without_names_and_vp_gives_the_same_column(case):
    sideways = {"Input motion/North": None, "Input motion/Up": None, "Discretization/End time": 0.3}
    case.write_layers([("silt", 3.048, 152.4, 400, 1700, 0.02, 0.2, 0.0003), ROCK])
    reference = case.run(sideways)
    _, _, vs, _, density, *_ = ROCK
    case.write_layers([(0, 10, 500, 1.7, 25, 20, 0.03), (10, "", vs / 0.3048, density / 1000)],
                      header="From (ft),To (ft),Vs (ft/s),rho (g/cm3),Qs,h_max (%),gamma_r (%)")
    results = case.run(sideways)
    assert any("vp is assumed" in warning for warning in results.summary["warnings"])
    assert misfit(results["top"].motion[:, ::3], reference["top"].motion[:, ::3]) < 1e-3


def test_only_the_listed_headings_are_read(case):
    layers = [("soil", 8, 200, 500, 1800, 0.05), (*ROCK[:5], 0.01)]
    case.write_layers(layers)
    plain = case.run()
    case.write_layers([(*row, 50, 0.3) for row in layers],
                      "name,thickness,Vs (m/s),vp,density,damping,qp,Dmax")
    listed = case.run({"Ground/Profile headings": "name, thickness (m), vs, vp, density, damping, curve"})
    assert np.array_equal(listed["top"].motion, plain["top"].motion)
    first, second = listed.warnings_but_of_the_end()
    assert "'qp' is ignored" in first and "'Dmax' is ignored" in second
