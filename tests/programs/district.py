"""A small case for city_response, and its table of buildings."""

import csv
import json

import numpy as np

from harness import Case

SOFT = [("clay", 20, 150, 300, 1800, 0), ("clay", "", 150, 300, 1800, "")]


def box(east, north, width, depth):
    return [[east, north], [east + width, north], [east + width, north + depth], [east, north + depth],
            [east, north]]


class City(Case):
    """Buildings on 40 x 40 m of soft ground under the pulses."""

    program = "city_response"

    def __init__(self, folder):
        super().__init__(folder)
        self.write_layers(SOFT)
        self.settings |= {"Buildings/Footprints": "plots.geojson", "Ground/Origin": "1000, 2000",
                          "Ground/Size": "40, 40", "Discretization/Cell size": 10,
                          "Discretization/Time step": 0.01, "Output/Receivers": "middle: 1020, 2020, 0",
                          "Buildings/Overrides": "all"}

    def write_features(self, features):
        """Each is a geometry, or just a ring, and its attributes."""
        (self.folder / "plots.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": attributes,
             "geometry": {"type": "Polygon", "coordinates": [shape]} if isinstance(shape, list) else shape}
            for shape, attributes in features]}))


def table(results):
    with (results.folder / "buildings.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def column(results, name):
    return np.array([float(row[name]) for row in table(results)])
