"""A short boring log, and a suite of records for it."""

import numpy as np

from harness import RECORD_STEP, pulses

HEADER = ("name,thickness,vs,unit weight (kN/m3),curve,plasticity index,ocr,strength (kPa),friction angle,"
          "vs bottom")
LOG = [("sand", 3, 150, 18, "Darendeli", "", "", "", 32, 190), ("clay", 5, 130, 17, "Darendeli", 30, 2, 25),
       ("rock", "", 700, 22)]
WET = {"Ground/Water table": 2}
SIDEWAYS = {"Input motion/North": None, "Input motion/Up": None}
SUITE = {"Input motion/East": None, **SIDEWAYS, "Input motion/Suite": "suite.csv"}


def write_log(case, rows=LOG):
    case.write_layers([[*row, *[""] * 10] for row in rows], HEADER)


def write_suite(case, scales=(1, 0.5, 1.5)):
    """Returns the settings that run each record alone, by its name."""
    lines, alone = ["name,east,north,up,scale"], {}
    for k, scale in enumerate(scales):
        time = RECORD_STEP * np.arange(161)
        np.savetxt(case.folder / f"r{k}.csv", np.column_stack([time, pulses(time)[:, k % 3]]), delimiter=",")
        lines.append(f"quake {k},r{k}.csv,{'r0.csv' if k == 1 else ''},,{scale}")
        alone[f"quake {k}"] = {**SIDEWAYS, "Input motion/East": f"r{k}.csv", "Input motion/Scale": scale,
                               "Input motion/North": "r0.csv" if k == 1 else None}
    (case.folder / "suite.csv").write_text("\n".join(lines) + "\n")
    return alone
