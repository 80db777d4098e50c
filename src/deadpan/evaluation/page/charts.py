"""Line charts as inline SVG. Colours come from the page's style sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from deadpan.evaluation.page.markup import Markup, tag

_WIDTH, _HEIGHT = 380, 290
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 366, 12, 246  # the edges of the plotted area

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float] = (0, 0.2, 0.4, 0.6, 0.8, 1)

    @classmethod
    def around(cls, title: str, values: Sequence[float], least_step: float = 0.01) -> Self:
        """With round ticks, a handful of them."""
        rough = max((max(values) - min(values)) / 5, least_step)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(min(values) / step)
        last = max(math.ceil(max(values) / step), first + 1)
        return cls(title, [step * multiple for multiple in range(first, last + 1)])

    def place(self, value: float, start: int, end: int) -> float:
        return round(start + (end - start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


@dataclass(frozen=True)
class Dot:
    point: Point
    tip: str  # shown on hovering
    radius: float = 4


@dataclass(frozen=True)
class Series:
    name: str
    style: str  # a class of the style sheet: first, second or guide
    line: Sequence[Point]
    dots: Sequence[Dot] = field(default_factory=list)


def chart(title: str, x: Axis, y: Axis, series: Sequence[Series], caption: str = "") -> Markup:
    drawn = [part for one in reversed(series) for part in _drawn(one, x, y)]  # the first lies on top
    picture = tag(
        "svg", *_axes(x, y), *drawn, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title
    )
    legend = tag("ul", *(tag("li", one.name, class_=one.style) for one in series), class_="legend")
    return tag("figure", tag("h3", title), picture, legend, tag("figcaption", caption) if caption else "")


def _axes(x: Axis, y: Axis) -> list[Markup]:
    parts = []
    for tick in x.ticks:
        at = x.place(tick, _LEFT, _RIGHT)
        parts.append(tag("path", d=f"M{at} {_TOP}V{_BOTTOM}", class_="grid"))
        parts.append(tag("text", f"{tick:g}", x=at, y=_BOTTOM + 18, text_anchor="middle"))
    for tick in y.ticks:
        at = y.place(tick, _BOTTOM, _TOP)
        parts.append(tag("path", d=f"M{_LEFT} {at}H{_RIGHT}", class_="grid"))
        parts.append(tag("text", f"{tick:g}", x=_LEFT - 7, y=at + 4, text_anchor="end"))
    return [
        *parts,
        tag("text", x.title, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6, text_anchor="middle"),
        tag(
            "text",
            y.title,
            transform=f"translate(11 {(_TOP + _BOTTOM) / 2}) rotate(-90)",
            text_anchor="middle",
        ),
    ]


def _drawn(series: Series, x: Axis, y: Axis) -> list[Markup]:
    def placed(point: Point) -> Point:
        return x.place(point[0], _LEFT, _RIGHT), y.place(point[1], _BOTTOM, _TOP)

    points = " ".join("{:g},{:g}".format(*placed(point)) for point in series.line)
    parts = [tag("polyline", points=points, class_=series.style)]
    for dot in series.dots:
        across, down = placed(dot.point)
        parts.append(
            tag("circle", tag("title", dot.tip), cx=across, cy=down, r=dot.radius, class_=series.style)
        )
    return parts
