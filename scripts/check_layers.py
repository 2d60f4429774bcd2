#!/usr/bin/python3
"""Checks the includes against the table of modules in doc/architecture.md, and prints each violation."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# This part of a module builds without deal.II, although the module does not.
WITHOUT_DEAL_II = Path("source/city/models")
# These time the library's inner parts.
BENCHMARKS = (Path("applications/benchmark"), Path("applications/step_benchmark"))
PUBLIC = Path("include/jiban")

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
DEAL_II_OR_MPI = re.compile(r"^deal\.II/|(^|/)mpi(\.h|\.hpp|/)")
# jiban/operators/wide_lanes.h must come before these.
WIDE_HEADERS = ("wide_lanes.h", "own_kernel.h")
NARROW_LANES = re.compile(r"^deal\.II/.*/(fe_evaluation|vectorization)\.h$")
ELEMENT = re.compile(r"tetrahed|hexahed|cell_chunks|^deal\.II/(matrix_free/|fe/fe_(q|dg|simplex|face))")


@dataclass(frozen=True)
class Module:
    name: str
    row: int
    has_deal_ii: bool
    other_headers: tuple[str, ...]  # Its public headers outside its own folder.


@dataclass(frozen=True)
class Include:
    line: int
    name: str
    file: Path | None  # None for another library's header.


def read_modules(page: Path) -> dict[str, Module]:
    section = page.read_text(encoding="utf-8").partition("\n## Modules\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`[^|]+)\|(.*)\| (yes|no) \|$", section, re.MULTILINE)
    return {name: Module(name, row, answer == "yes", tuple(re.findall(r"`(\w+/\w+\.h)`", job)))
            for row, (names, job, answer) in enumerate(rows) for name in re.findall(r"`(\w+)`", names)}


class Tree:
    """All paths are relative to the root."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.modules = read_modules(root / "doc" / "architecture.md")
        self.includes = {path.relative_to(self.root): list(self.read_includes(path))
                         for folder in ("include", "source", "applications", "tutorials")
                         for path in sorted((self.root / folder).rglob("*"))
                         if path.suffix in (".h", ".cc", ".cu")}

    def read_includes(self, path: Path) -> Iterator[Include]:
        folders = (path.parent, self.root / "include", self.root / "source", self.root)
        for line, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if match := INCLUDE.match(text):
                places = ((folder / match[1]).resolve() for folder in folders)
                own = (place.relative_to(self.root) for place in places
                       if place.is_file() and self.root in place.parents)
                yield Include(line, match[1], next(own, None))

    def module_of(self, file: Path) -> Module | None:
        if PUBLIC in file.parents:
            name = file.relative_to(PUBLIC).as_posix()
            return next((module for module in self.modules.values() if name in module.other_headers),
                        self.modules.get(file.parts[2]))
        return self.modules.get(file.parts[1]) if file.parts[0] == "source" else None

    def reached(self, include: Include) -> set[str]:
        """The names of this header and of all that the project's headers bring with it."""
        found, waiting = set(), [include]
        while waiting:
            if (entry := waiting.pop()) not in found:
                found.add(entry)
                waiting += self.includes.get(entry.file, []) if entry.file else []
        return {entry.file.as_posix() if entry.file else entry.name for entry in found}


def library_faults(tree: Tree, file: Path, module: Module, include: Include) -> Iterator[str]:
    if include.file:
        other = tree.module_of(include.file)
        if other is None or (other != module and other.row >= module.row):
            yield f"{module.name} may use only the modules on earlier rows in doc/architecture.md"
        if PUBLIC in file.parents and PUBLIC not in include.file.parents:
            yield "a public header may include only public headers"
    elif PUBLIC in file.parents and file.name not in WIDE_HEADERS and NARROW_LANES.search(include.name):
        yield "in a public header, this would come before the library widens deal.II's lanes"
    if (not module.has_deal_ii and not include.file or WITHOUT_DEAL_II in file.parents) and any(
            map(DEAL_II_OR_MPI.search, tree.reached(include))):
        yield "this file must build without deal.II and MPI"
    if module.name == "solvers" and (names := sorted(filter(ELEMENT.search, tree.reached(include)))):
        yield f"solvers must know no element, and this brings {names[0]}"


def program_faults(file: Path, include: Include) -> Iterator[str]:
    folder = Path(*file.parts[:2])
    if include.file and folder not in BENCHMARKS and {PUBLIC, folder}.isdisjoint(include.file.parents):
        yield "a program may include only public headers and its own"


def violations(tree: Tree) -> Iterator[str]:
    for file, includes in tree.includes.items():
        module = tree.module_of(file)
        if module is None and file.parts[0] in ("include", "source"):
            yield f"{file}: its folder is not in the table of modules in doc/architecture.md"
            continue
        for include in includes:
            faults = library_faults(tree, file, module, include) if module else program_faults(file, include)
            yield from (f"{file}:{include.line}: {include.name}: {fault}" for fault in faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[1],
                        help="the source tree (default: this one)")
    sys.exit("\n".join(violations(Tree(parser.parse_args().root))) or None)


if __name__ == "__main__":
    main()
