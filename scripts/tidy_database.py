"""Copies a compilation database in a form fit for clang-tidy, and prints its files, ended by NUL.

Usage: tidy_database.py COMPILE_COMMANDS FOLDER
"""

import json
import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Warnings are the compiler's job, and Clang does not know all of GCC's options.
DROPPED = ("-W", "-fopt-info", "-fvect-cost-model", "-fno-tree-", "-fschedule-", "-fsched-", "--param=")
# Templates that a file does not use are not parsed, which saves a third of the time in deal.II's headers.
ADDED = ("-w", "-fdelayed-template-parsing")


def main(source: Path, folder: Path) -> None:
    entries: dict[Path, dict[str, object]] = {}
    for entry in json.loads(source.read_text()):
        file = Path(entry["directory"], entry["file"]).resolve()
        # Of the generated files, only those that join a module's sources hold the project's code.
        is_own = ROOT in file.parents and source.resolve().parent not in file.parents
        if not is_own and file.parent.name != "Unity":
            continue
        arguments = [word for word in shlex.split(entry["command"]) if not word.startswith(DROPPED)]
        # clang-tidy would check a file once for each target that compiles it.
        entries.setdefault(
            file, {"directory": entry["directory"], "file": str(file), "arguments": [*arguments, *ADDED]})
    (folder / "compile_commands.json").write_text(json.dumps(list(entries.values())))
    print(*entries, sep="\0", end="\0")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
