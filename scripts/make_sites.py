#!/usr/bin/env python3
"""Writes the rasters, the footprints and the fault of the examples. None of them is a real place.

Usage: make_sites.py FOLDER
"""

import json
import math
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Pair = tuple[float, float]

# All positions below are in metres from this point of Japan's plane rectangular system IX (EPSG:6677).
EAST, NORTH = -20000, -30000


def bump(x: float, y: float, centre: Pair, radii: Pair) -> float:
    """One at the centre, falling smoothly to zero on an ellipse."""
    distance = math.hypot((x - centre[0]) / radii[0], (y - centre[1]) / radii[1])
    return math.cos(math.pi / 2 * distance) ** 2 if distance < 1 else 0


def write_raster(file: Path, corner: Pair, size: Pair, pixel: float,
                 elevation: Callable[[float, float], float]) -> None:
    columns, rows = round(size[0] / pixel) + 1, round(size[1] / pixel) + 1
    lines = [f"ncols {columns}", f"nrows {rows}", f"xllcenter {EAST + corner[0]}",
             f"yllcenter {NORTH + corner[1]}", f"cellsize {pixel}"]
    for row in reversed(range(rows)):
        values = (elevation(corner[0] + pixel * column, corner[1] + pixel * row) for column in range(columns))
        lines.append(" ".join(f"{round(value, 2):g}" for value in values))
    file.write_text("\n".join(lines) + "\n")


def write_basin(folder: Path) -> None:
    """A floor of silt beside a hill. Outside the basin the silt's bottom lies above the terrain."""
    def terrain(x: float, y: float) -> float:
        return 40 + 20 * bump(x, y, (180, 122), (55, 65))

    write_raster(folder / "basin_terrain.asc", (0, 0), (240, 192), 6, terrain)
    write_raster(folder / "basin_silt_bottom.asc", (0, 0), (240, 192), 6,
                 lambda x, y: terrain(x, y) + 5 - 23 * bump(x, y, (95, 85), (100, 85)))


def write_embankment(folder: Path) -> None:
    """A cross-section: 6 m high, with a crest of 10 m and slopes of 1 in 2, on level ground at 10 m."""
    write_raster(folder / "embankment_terrain.asc", (0, 0), (100, 2), 1,
                 lambda x, y: 10 + min(6, max(0, (17 - abs(x - 50)) / 2)))


def footprints() -> Iterator[tuple[list[Pair], int, str]]:
    """Outline, storeys and type: blocks of houses, which give way to offices and towers in the east."""
    chance = random.Random(5)
    for block in range(24):
        west, south = 66 * (block % 6), 74 * (block // 6)
        downtown = bump(west, south, (300, 130), (190, 220))
        across, along = (1, 1) if downtown > 0.8 else (2, 2) if downtown > 0.25 else (4, 4)
        for lot in range(across * along):
            width, depth = 54 / across, 62 / along
            x, y = west + width * (lot % across), south + depth * (lot // across)
            a, b = width * chance.uniform(0.65, 0.88), depth * chance.uniform(0.65, 0.88)
            notch = [(x + a, y + b / 2), (x + a / 2, y + b / 2), (x + a / 2, y + b)]
            outline = [(x, y), (x + a, y), *(notch if chance.random() < 0.3 else [(x + a, y + b)]),
                       (x, y + b)]
            if across == 1:
                yield outline, chance.randint(20, 32), "tower"
            elif across == 2:
                yield outline, chance.randint(4, 11), chance.choice(["", "", "steel frame", "concrete wall"])
            else:
                yield outline, chance.randint(2, 3), chance.choice(["wood", "wood", "masonry", ""])


def write_district(folder: Path) -> None:
    features = []
    for number, (outline, storeys, kind) in enumerate(footprints(), 1):
        ring = [[round(EAST + x, 1), round(NORTH + y, 1)] for x, y in [*outline, outline[0]]]
        features.append(json.dumps({
            "type": "Feature", "properties": {"id": f"b{number}", "storeys": storeys, "type": kind},
            "geometry": {"type": "Polygon", "coordinates": [ring]}}, separators=(",", ":")))
    (folder / "district.geojson").write_text(
        '{"type":"FeatureCollection","features":[\n' + ",\n".join(features) + "\n]}\n")

    # A buried valley winds from south to north under the houses, and ends within the model.
    write_raster(folder / "district_clay_bottom.asc", (-80, -80), (560, 460), 10,
                 lambda x, y: 3 - 21 * bump(x, y, (115 + 35 * math.sin(y / 70), 141), (120, 205)))


def write_fault(folder: Path) -> None:
    """A basin under the district, and a buried reverse fault that ruptures towards it."""
    for name, depth, radius in (("sand", 45, 650), ("mudstone", 260, 1400)):
        def bottom(x: float, y: float) -> float:
            return depth * (0.2 - 1.2 * bump(x, y, (190, 140), (radius, radius)))

        write_raster(folder / f"fault_{name}_bottom.asc", (-4000, -3000), (7200, 6400), 80, bottom)

    strike, dip, side, speed, moment = math.radians(20), math.radians(50), 250, 2400, 4e16
    cells = [((i - 5.5) * side, (j - 3.5) * side) for i in range(12) for j in range(8)]
    slips = [bump(along, down, (0, 0), (1900, 1300)) for along, down in cells]
    lines = ["east,north,depth,onset,duration,strike,dip,rake,moment"]
    for (along, down), slip in zip(cells, slips):
        aside = down * math.cos(dip)
        east = EAST - 1500 + along * math.sin(strike) + aside * math.cos(strike)
        north = NORTH - 200 + along * math.cos(strike) - aside * math.sin(strike)
        onset = math.hypot(along + 875, down - 625) / speed
        if slip > 0:
            lines.append(f"{east:.0f},{north:.0f},{2400 + down * math.sin(dip):.0f},{onset:.3f},0.8,"
                         f"{math.degrees(strike):.0f},{math.degrees(dip):.0f},80,"
                         f"{moment * slip / sum(slips):.3e}")
    (folder / "fault.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for write in (write_basin, write_embankment, write_district, write_fault):
        write(Path(sys.argv[1]))
