"""The order of the sections, and the page around them."""

from collections.abc import Callable
from pathlib import Path

from . import buildings, comparison, ground, motion, overview, suite
from .markup import Html, join, tag
from .results import Results

# A section without content is left out.
SECTIONS = (
    ("summary", "Summary", overview.summary),
    ("inputs", "Inputs and conventions", overview.inputs),
    ("profile", "Profile", ground.profile),
    ("soil", "Soil curves and damping", ground.soil),
    ("resolution", "Resolved frequency", ground.resolution),
    ("motion", "Input motion", motion.input_motion),
    ("sources", "Sources", motion.sources),
    ("receivers", "Receivers", motion.receivers),
    ("maps", "Surface maps", motion.maps),
    ("gravity", "Sliding and settlement", ground.gravity),
    ("stresses", "Stresses", ground.stresses),
    ("buildings", "Buildings", buildings.section),
    ("convergence", "Convergence", overview.convergence),
    ("run", "Run statistics", overview.statistics),
)


def of_first_record(write: Callable[[Results], Html]) -> Callable[[Results], Html]:
    return lambda results: write(results.records[0]) if results.records else Html()


SUITE_SECTIONS = (
    ("summary", "Summary", suite.summary),
    ("records", "Records", suite.records),
    ("receivers", "Spectra and profiles", suite.receivers),
    ("maps", "Surface maps", suite.maps),
    ("buildings", "Buildings", suite.damage),
    ("inputs", "Inputs and conventions, for the first record", of_first_record(overview.inputs)),
    ("profile", "Profile, with the strains under the first record", of_first_record(ground.profile)),
    ("soil", "Soil curves and damping", of_first_record(ground.soil)),
)
COMPARISON_SECTIONS = (
    ("summary", "Summary", comparison.summary),
    ("methods", "Throughput, memory and error", comparison.methods),
    ("waves", "Waves", comparison.waves),
    ("measurements", "All measurements", comparison.measurements),
    ("skipped", "Skipped combinations", comparison.skipped),
    ("cheapest", "The cheapest method for each accuracy", comparison.cheapest),
)

HEAD = Html("""<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
""")


def compose(results: Results) -> str:
    compares = results.summary.get("program") == "discretization_comparison"
    links, sections = [], []
    is_suite = bool(results.group("suite"))
    for anchor, title, write in COMPARISON_SECTIONS if compares else SUITE_SECTIONS if is_suite else SECTIONS:
        if content := write(results):
            links.append(tag("a", title.split(", for")[0].split(", with")[0], href=f"#{anchor}"))
            sections.append(tag("section", tag("h2", title), content, id=anchor))

    subject = ("Discretisations compared" if compares else "Site study" if is_suite else
               "City response" if results.group("buildings") else "Ground response")
    title = f"{subject}: {results.folder.resolve().name}"
    style = Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8"))
    maker = join("Jiban ", results.summary.get("version"), " · ", results.summary.get("program"))
    header = tag("header", tag("p", maker), tag("h1", title), tag("nav", *links))
    return "<!DOCTYPE html>\n" + tag("html", tag("head", HEAD, tag("title", title), tag("style", style)),
                                     tag("body", header, tag("main", *sections)), lang="en")
