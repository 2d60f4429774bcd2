"""The manual says what the programs do, and its links lead somewhere."""

import re
import sys
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from harness import BIN, ROOT, execute

PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in ROOT.iterdir()
                                      if not folder.name.startswith((".", "build", "output", "shared"))
                                      for page in folder.rglob("*.md"))])


def test_parameter_reference_is_up_to_date(tmp_path):
    script, fresh = ROOT / "scripts" / "parameter_reference.py", tmp_path / "parameters.md"
    process = execute([sys.executable, script, "--bin", BIN, "--output", fresh], tmp_path)
    assert process.returncode == 0, process.stderr
    text = fresh.read_text(encoding="utf-8")
    assert "| Directory | `output` | Where the results go" in text
    assert text == (ROOT / "doc" / "parameters.md").read_text(encoding="utf-8"), (
        f"doc/parameters.md is out of date. Run scripts/parameter_reference.py --bin {BIN}")


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings. It numbers those that repeat."""
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                     for heading in re.findall(r"^#+ +(.*?) *$", prose(page), re.MULTILINE))
    return {f"{name}-{k}" if k else name for name, count in counts.items() for k in range(count)}


def broken_links(page):
    def resolves(link):
        parts = urlsplit(link)
        target = page.parent / unquote(parts.path) if parts.path else page
        return parts.scheme or target.exists() and (not parts.fragment or parts.fragment in anchors(target))

    links = re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in links if not resolves(link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    assert broken_links(page) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# The `1D` column\n[a](#the-1d-column) [`b`](a.md#absent) ![c](c.png) `f[i](x)`\n"
                    "```\n# Comment\n```\n[d](#comment) [e](https://www.dealii.org)\n")
    assert broken_links(page) == ["a.md#absent", "c.png", "#comment"]
