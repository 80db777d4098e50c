"""Building HTML and SVG so that a user's text can only ever be text."""

from collections.abc import Iterable, Sequence
from html import escape

from deadpan.text.characters import printable


class Markup(str):
    """Already safe. Any other string is escaped on its way into an element."""


NOTHING = Markup()


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """`class_` and `aria_label` stand for `class` and `aria-label`; an attribute of None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(child if isinstance(child, Markup) else _escaped(child) for child in children)
    return Markup(f"<{name}{written}>{inside}</{name}>")


def table(heads: Sequence[str], rows: Iterable[Markup]) -> Markup:
    """On a narrow screen it scrolls by itself, and the page does not."""
    head = tag("thead", tag("tr", *(tag("th", text, scope="col") for text in heads)))
    return tag("div", tag("table", head, tag("tbody", *rows)), class_="scrolls")


def row(head: str, cells: Iterable[str], class_: str | None = None) -> Markup:
    return tag("tr", tag("th", head, scope="row"), *(tag("td", cell) for cell in cells), class_=class_)


def section(title: str, about: str, *children: str) -> Markup:
    return tag("section", tag("h2", title), tag("p", about, class_="about"), *children)


def _escaped(text: str) -> str:
    return escape("\n".join(map(printable, text.replace("\r\n", "\n").split("\n"))))
