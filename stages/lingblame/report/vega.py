"""From a figure to a Vega-Lite specification, SVG and PDF, all without the network."""

import re
from importlib.metadata import version
from typing import Any

from lingblame.report.charts import CONFIG, GREY, POINTS_PER_PIXEL, Spec
from lingblame.report.document import Figure
from lingblame.report.reader import Row
from lingblame.support.files import cached_bytes
from lingblame.support.wording import visible

FRAME: Spec = {
    "config": CONFIG,
    "autosize": {"type": "fit-x", "contains": "padding"},
    "title": {
        "orient": "bottom",
        "anchor": "end",
        "frame": "bounds",
        "fontSize": 11,
        "fontWeight": "normal",
        "color": GREY,
    },
}
"""What all charts have in common. The title's text is the page's stamp."""

_IDENTIFIER = re.compile(r'(\bid="|url\(#)((?:gradient_|clip)\d+)')
_SIZE = re.compile(r'width="([\d.]+)(?:pt)?" height="([\d.]+)(?:pt)?"')


def data_of(figure: Figure) -> list[Row]:
    return [{name: _datum(cell) for name, cell in row.items() if cell is not None} for row in figure.rows]


def standalone(figure: Figure, stamp: str) -> Spec:
    """The figure at its size in print. `specOf` in figures.js puts the same together."""
    rows = [{name: cell for name, cell in row.items() if name != "href"} for row in data_of(figure)]
    own = {"width": figure.width, "data": {"values": rows}, "title": FRAME["title"] | {"text": stamp}}
    return figure.chart | FRAME | own


def to_svg(spec: Spec) -> str:
    """Vega counts gradients and clips through the process, so they are numbered afresh."""
    import vl_convert

    numbers: dict[str, int] = {}
    svg = _IDENTIFIER.sub(
        lambda name: f"{name[1]}part{numbers.setdefault(name[2], len(numbers))}",
        vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]),
    )

    def in_points(size: re.Match[str]) -> str:
        width, height = (float(side) * POINTS_PER_PIXEL for side in size.groups())
        return f'width="{width:g}pt" height="{height:g}pt"'

    return _SIZE.sub(in_points, svg, count=1)


def to_pdf(svg: str) -> bytes:
    """Its bytes differ from run to run, as vl-convert writes fonts in any order. So no report holds one."""
    import vl_convert

    # vl-convert takes a length without a unit for points.
    return vl_convert.svg_to_pdf(_SIZE.sub(r'width="\1" height="\2"', svg, count=1))


def browser_script() -> bytes:
    """Vega for the pages. Bundling takes seconds and always gives the same bytes, so the result is kept."""
    return cached_bytes(f"vega/{version('vl-convert-python')}.js", _bundle)


def _bundle() -> bytes:
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


def _datum(cell: Any) -> Any:
    if isinstance(cell, float):
        return float(f"{cell:.5g}")
    return visible(cell) if isinstance(cell, str) and not cell.isprintable() else cell
