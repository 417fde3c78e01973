#!/usr/bin/env python3
"""Draws docs/speedup.svg from the tables in docs/performance.md, so that the two cannot differ."""

import argparse
import itertools
import math
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"

# The background is the reader's, so each colour has to show on both white and near-black.
TEXT, FASTER, SLOWER = "#737d88", "#2f81d8", "#d9620f"
WIDTH, TOP, LINE = 880, 96, 17
DOUBLING = 36  # the length of a bar for a ratio of 2


class Bar(NamedTuple):
    name: str
    ratio: str  # as the table prints it


Groups = Sequence[tuple[str, Sequence[Bar]]]  # each with its heading


def read_bars(page: str, heading: str, column: str, only: str = "") -> list[Bar]:
    """One column of the first table under a heading, from the rows whose second cell is `only`."""
    lines = page.split(f"### {heading}\n")[1].splitlines()
    from_table = itertools.dropwhile(lambda line: not line.startswith("|"), lines)
    table = itertools.takewhile(lambda line: line.startswith("|"), from_table)
    names, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table)
    return [Bar(row[0], row[names.index(column)]) for row in rows if only in ("", row[1])]


def text(x: float, y: float, words: str, style: str = "", colour: str = TEXT) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" {style}>{escape(words)}</text>'


def draw_bar(bar: Bar, left: int, axis: int, y: int) -> Iterator[str]:
    length = DOUBLING * math.log2(float(bar.ratio))
    colour = FASTER if length >= 0 else SLOWER
    yield text(left, y, bar.name)
    yield (
        f'<rect x="{axis + min(length, 0):.1f}" y="{y - 10}" width="{abs(length):.1f}" '
        f'height="12" fill="{colour}"/>'
    )
    yield text(axis + max(length, 0) + 5, y, bar.ratio, 'font-weight="bold"', colour)


def draw_panel(title: str, groups: Groups, left: int, axis: int) -> Iterator[str]:
    """The bars start at `axis`, which stands for equal speed."""
    yield text(left, TOP - 24, title, 'font-size="14" font-weight="bold"')
    y = TOP
    for heading, bars in groups:
        yield text(left, y, heading, 'font-style="italic"')
        yield f'<path d="M{axis} {y + 4}v{LINE * len(bars) + 1}" stroke="{TEXT}"/>'
        for bar in bars:
            y += LINE
            yield from draw_bar(bar, left, axis, y)
        y += 2 * LINE


def draw(page: str) -> str:
    def problems(column: str) -> Groups:
        headings = ("Headline problems", "Large problems")
        return [(heading, read_bars(page, heading, column)) for heading in headings]

    repeated = problems("factor + solve, faster by")
    many = [
        (f"{count} right-hand sides", read_bars(page, "Many right-hand sides", "faster by", count))
        for count in ("16", "128")
    ]
    height = TOP + LINE * (sum(len(bars) + 2 for _, bars in repeated) - 1)
    title = "Sparse Cholesky: anywarp's speed as a multiple of cuDSS 1.0's"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'height="{height}" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>{title}</title>",
        text(8, 22, title, 'font-size="17" font-weight="bold"'),
        text(8, 42, "FP64 on an H200. The bars start at equal speed, on a logarithmic scale."),
        text(500, 42, "■ anywarp is faster", colour=FASTER),
        text(640, 42, "■ anywarp is slower", colour=SLOWER),
        *draw_panel("Factor + solve", repeated, 8, 112),
        *draw_panel("Analysis + factor + solve", problems("first solution, faster by"), 350, 474),
        *draw_panel("Solve alone", many, 660, 744),
        "</svg>\n",
    ]
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=DOCS / "speedup.svg")
    chart = draw((DOCS / "performance.md").read_text(encoding="utf-8"))
    parser.parse_args().output.write_text(chart, encoding="utf-8")


if __name__ == "__main__":
    main()
