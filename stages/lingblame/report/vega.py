"""A figure in print: its Vega-Lite specification, SVG and PDF, all without the network."""

import io
import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from importlib.metadata import version
from typing import Any

from lingblame.report.charts import BREAK, COLUMN, CONFIG, PAGE, POINTS_PER_PIXEL, Spec
from lingblame.report.document import Figure
from lingblame.report.latex import Width
from lingblame.report.reader import Row
from lingblame.support.files import cached_bytes
from lingblame.support.wording import visible

FRAME: Spec = {"config": CONFIG, "autosize": {"type": "fit-x", "contains": "padding"}}
"""What all charts have in common."""

_PIXELS = {"column": COLUMN, "page": PAGE}
_CHARACTERS = {"column": (20, 24, 44), "page": (44, 56, 96)}
"""On a line of a row's name, of an axis's title, and across the whole figure."""
_LINE, _TALLEST_PLOT = 12, 660
"""In pixels. The tallest plot leaves room on an A4 page for legends, axes and a caption."""
_GRID_COLUMNS_IN_A_COLUMN = 5
_IDENTIFIER = re.compile(r'(\bid="|url\(#)((?:gradient_|clip)\d+)')
_SIZE = re.compile(r'width="([\d.]+)(?:pt)?" height="([\d.]+)(?:pt)?"')


def data_of(figure: Figure) -> list[Row]:
    return [{name: _datum(cell) for name, cell in row.items() if cell is not None} for row in figure.rows]


@dataclass(frozen=True)
class Printed:
    """A figure fitted to a paper. Its text keeps its size and wraps, so that no word is cut."""

    figure: Figure
    subject: str
    """What it is about, which stands above it."""
    stamp: str
    most_width: Width = "page"

    @cached_property
    def width(self) -> Width:
        """A matrix of many columns takes the page."""
        if len({row.get("column") for row in self.figure.rows}) > _GRID_COLUMNS_IN_A_COLUMN:
            return "page"
        return "column" if self.figure.width == COLUMN else self.most_width

    @property
    def caption(self) -> str:
        labels, shown = self._labels, self._layout[0]
        cut = f" The first {len(shown)} of {len(labels)} rows are shown." * (len(shown) < len(labels))
        return f"{self.figure.title}: {self.subject}. {self.figure.caption}".strip() + cut

    @cached_property
    def chart(self) -> Spec:
        """The specification without its data."""
        name, title, whole = _CHARACTERS[self.width]
        chart: Spec = json.loads(json.dumps(self.figure.chart | FRAME))
        for channel, field in _channels(chart):
            if field.get("field") == "label" and channel == "y":
                field["axis"] = (field.get("axis") or {}) | _wrapping_axis(name)
            elif field.get("field") == "group" and field.get("legend") is not None:
                field["legend"] |= {"labelExpr": _lines(whole - 14), "labelLimit": 0}
            elif isinstance(field.get("title"), str):
                field["title"] = textwrap.wrap(field["title"], title if channel == "x" else whole)
        groups = {str(row["group"]) for row in self.figure.rows if row.get("group")}
        columns = max(1, min(4, (whole - 6) // (4 + max(map(len, groups), default=0))))
        chart["config"]["legend"] |= {"columns": columns}
        shown, step = self._layout
        if step:
            chart["height"] = step * len(shown)
        if len(shown) < len(self._labels):
            only = {"filter": {"field": "label", "oneOf": shown}}
            chart["transform"] = [only, *chart.get("transform", [])]
        heading = {"text": textwrap.wrap(visible(self.subject), whole), "anchor": "start", "frame": "bounds"}
        heading |= {"fontSize": 11, "fontWeight": "normal"}  # type: ignore[dict-item]
        return chart | {"width": _PIXELS[self.width], "title": heading, "description": self.stamp}

    @property
    def spec(self) -> Spec:
        rows = [{name: cell for name, cell in row.items() if name != "href"} for row in data_of(self.figure)]
        return self.chart | {"data": {"values": rows}}

    @cached_property
    def svg(self) -> str:
        """Vega counts gradients and clips through the process, so they are numbered afresh."""
        import vl_convert

        numbers: dict[str, int] = {}
        svg = _IDENTIFIER.sub(
            lambda name: f"{name[1]}part{numbers.setdefault(name[2], len(numbers))}",
            vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[]),
        )

        def in_points(size: re.Match[str]) -> str:
            width, height = (float(side) * POINTS_PER_PIXEL for side in size.groups())
            return f'width="{width:g}pt" height="{height:g}pt"'

        svg = _SIZE.sub(in_points, svg, count=1)
        return svg.replace(">", f"><metadata>{escape(self.stamp)}</metadata>", 1)

    @property
    def pdf(self) -> bytes:
        """Its bytes differ from run to run, as vl-convert writes fonts in any order. No report holds one."""
        import pypdf
        import vl_convert

        # vl-convert takes a length without a unit for points.
        drawn = vl_convert.svg_to_pdf(_SIZE.sub(r'width="\1" height="\2"', self.svg, count=1))
        writer, file = pypdf.PdfWriter(io.BytesIO(drawn), incremental=True), io.BytesIO()
        writer.add_metadata({"/Title": visible(self.subject), "/Creator": self.stamp})
        writer.write(file)
        return file.getvalue()

    @cached_property
    def _labels(self) -> list[str]:
        return list(dict.fromkeys(_datum(row["label"]) for row in self.figure.rows if "label" in row))

    @cached_property
    def _layout(self) -> tuple[list[str], int]:
        """The rows that fit the page, and the pixels for each; 0 for a chart that has no rows."""
        if not isinstance(self.figure.chart["height"], dict):
            return self._labels, 0
        line = re.compile(_line_of(_CHARACTERS[self.width][0]))
        names = (str(label).replace(BREAK, "") for label in self._labels)
        least = _LINE * max((len(line.findall(name)) for name in names), default=1)
        least = max(least, 29 * any("side" in row for row in self.figure.rows))
        shown = self._labels[: _TALLEST_PLOT // max(least, _LINE)]
        return shown, min(max(least + 4, 18), _TALLEST_PLOT // max(len(shown), 1))


def browser_script() -> bytes:
    """Vega for the pages. Bundling takes seconds and always gives the same bytes, so the result is kept."""
    return cached_bytes(f"vega/{version('vl-convert-python')}.js", _bundle)


def _bundle() -> bytes:
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


def _channels(chart: Spec) -> Iterator[tuple[str, Spec]]:
    for layer in chart.get("layer", ()):
        yield from _channels(layer)
    yield from ((name, field) for name, field in chart.get("encoding", {}).items() if isinstance(field, dict))


def _line_of(characters: int) -> str:
    """For Python and JavaScript alike. A name without spaces breaks at its punctuation."""
    return f"([^ ].{{0,{characters - 1}}}(?: |$)|.{{1,{characters}}}[-_/:,|]|.{{1,{characters + 4}}})"


def _lines(characters: int) -> str:
    """A Vega expression for a label's lines."""
    name = f"replace(toString(datum.value) || '', regexp('{BREAK}', 'g'), '')"
    marked = f"replace({name}, regexp('{_line_of(characters)}', 'g'), '$1{BREAK}')"
    return f"slice(split({marked}, '{BREAK}'), 0, -1)"


def _wrapping_axis(characters: int) -> Spec:
    lines = _lines(characters)
    offset = {"expr": f"-{_LINE / 2} * (length({lines}) - 1)"}
    return {"labelExpr": lines, "labelOffset": offset, "labelLineHeight": _LINE, "labelLimit": 0}


def _datum(cell: Any) -> Any:
    if isinstance(cell, float):
        return float(f"{cell:.5g}")
    return visible(cell) if isinstance(cell, str) and not cell.isprintable() else cell
