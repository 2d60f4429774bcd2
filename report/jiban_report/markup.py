"""Pieces of HTML. Every plain string is escaped; only an Html is taken as it is."""

import html
import math
import re
from collections.abc import Iterable, Sequence

from .results import real

UNDEFINED = "–"


class Html(str):
    """Finished markup."""


def printable(text: str) -> str:
    """Without the characters that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def join(*parts: object) -> Html:
    return Html("".join(part if isinstance(part, Html) else html.escape(printable(str(part)))
                        for part in parts if part is not None))


def tag(name: str, *content: object, **attributes: str) -> Html:
    """An element. Write `class_` for the attribute `class`."""
    listed = "".join(f' {key.rstrip("_")}="{html.escape(value)}"'
                     for key, value in attributes.items() if value)
    if name == "img":
        return Html(f"<img{listed}>")
    ending = "" if name in ("a", "b", "i", "small", "span", "td", "th") else "\n"
    return Html(f"<{name}{listed}>{join(*content)}</{name}>{ending}")


def note(*content: object) -> Html:
    return tag("p", *content, class_="note")


def number(value: object, unit: str = "", digits: int = 3) -> str:
    """Rounded to significant digits, but never within the integer part."""
    x = real(value)
    if math.isnan(x):
        return UNDEFINED
    if x == 0:
        text = "0"
    elif 1e-4 <= abs(x) < 1e9:
        exponent = math.floor(math.log10(abs(float(f"{x:.{digits}g}"))))
        text = f"{x:.{max(0, digits - 1 - exponent)}f}"
    else:
        text = f"{x:.{digits - 1}e}"
    return f"{text} {unit}".strip()


def given(value: object, unit: str = "", digits: int = 10) -> str:
    """A value of the user's, as it was probably typed. One that may be derived needs fewer digits."""
    return UNDEFINED if math.isnan(real(value)) else f"{real(value):.{digits}g} {unit}".strip()


def fixed(value: object, decimals: int) -> str:
    return UNDEFINED if math.isnan(real(value)) else f"{round(real(value), decimals) + 0.0:.{decimals}f}"


def count(value: object) -> str:
    return UNDEFINED if math.isnan(real(value)) else f"{real(value):,.0f}"


def power_of_ten(value: float) -> str:
    """The nearest one, as in 10⁻³."""
    return "10" + str(round(math.log10(value))).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def percent(fraction: object, unit: str = "") -> str:
    return number(100 * real(fraction), unit)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1) -> Html:
    """The first `words` columns hold text, the others numbers. A heading may be 'name|unit'.

    Columns without any value are left out.
    """
    cells = [[UNDEFINED if cell is None else cell for cell in row] for row in rows]
    if not cells:
        return Html()
    shown = [k for k in range(len(header)) if any(row[k] != UNDEFINED for row in cells)]

    def line(name: str, row: Sequence[object]) -> Html:
        return tag("tr", *(tag(name, row[k], class_="text" if k < words else "") for k in shown))

    headings = [join(name, tag("small", unit) if unit else None)
                for name, _, unit in (heading.partition("|") for heading in header)]
    body = tag("tbody", *(line("td", row) for row in cells))
    return tag("div", tag("table", tag("thead", line("th", headings)), body), class_="scroll")


def facts(*pairs: tuple[str, object]) -> Html:
    """Names and values, without those that are undefined."""
    return tag("dl", *(join(tag("dt", name), tag("dd", value)) for name, value in pairs
                       if value not in (None, "", UNDEFINED)))


def folded(title: str, *content: object) -> Html:
    return tag("details", tag("summary", title), *content)


def layer_table(header: Sequence[str], rows: Sequence[Sequence[object]], words: int = 1) -> Html:
    """A table that is folded away if it is long."""
    content = table(header, rows, words)
    return folded(f"Table of {len(rows):,} rows", content) if len(rows) > 40 else content
