"""Where the cases' files lie."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INPUTS = ROOT / "verification" / "inputs"
OPENSEES = ROOT / "verification" / "opensees"
EXAMPLES = ROOT / "parameter_files"
SOURCES = EXAMPLES / "verification"
