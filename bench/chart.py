"""A bar chart, in SVG, of each build's time as a ratio to GHC's best."""

from __future__ import annotations

from html import escape

from measuring import PLAIN_GHC
from speed import Race

SERIES = [
    ("boxed", "corec, boxed", "#e0a458"),
    (PLAIN_GHC, "ghc -O2", "#9aa0a6"),
    ("unboxed", "corec", "#1a66b3"),
]
WIDTH, LEFT, TOP, BAR, GAP = 760, 160, 64, 11, 10
UNIT = 260  # The length of a ratio of 1.
LONGEST = 2  # A longer bar is cut short; its label still tells the ratio.


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def group(race: Race, top: int) -> list[str]:
    shapes = [text(LEFT - 8, top + 2 * BAR - 2, race.name, 'text-anchor="end"')]
    for index, (entry, _, colour) in enumerate(SERIES):
        ratio, y = race.ratio(entry), top + index * BAR
        length = UNIT * min(ratio, LONGEST)
        label = f"{'» ' if ratio > LONGEST else ''}{ratio:.2f}"
        shapes += [
            box(LEFT, y, length, BAR - 1, colour),
            text(LEFT + length + 4, y + BAR - 2, label, 'font-size="10"'),
        ]
    return shapes


def draw(races: list[Race]) -> str:
    step = len(SERIES) * BAR + GAP
    height = TOP + step * len(races)
    shapes = [
        box(0, 0, WIDTH, height, "white"),
        text(LEFT, 20, "CPU time as a ratio to GHC's best build (shorter is faster)",
             'font-weight="bold"'),
        box(LEFT + UNIT, TOP - 6, 1, height - TOP, "#444"),
        text(LEFT + UNIT, TOP - 9, "GHC's best", 'text-anchor="middle" font-size="10"'),
    ]
    for index, (_, label, colour) in enumerate(SERIES):
        x = LEFT + 130 * index
        shapes += [box(x, 29, BAR, BAR, colour), text(x + BAR + 5, 39, label)]
    for index, race in enumerate(sorted(races, key=lambda race: race.ratio("unboxed"))):
        shapes += group(race, TOP + index * step)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        'font-family="sans-serif" font-size="13" fill="#202124">\n'
        + "\n".join(shapes) + "\n</svg>\n"
    )
