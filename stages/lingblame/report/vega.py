"""From an Altair chart to a Vega-Lite specification, SVG and PDF, all without the network."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import debug_mode

from lingblame.files import atomic_write
from lingblame.report.charts.theme import CONFIG
from lingblame.report.document import Figure
from lingblame.report.pdf import in_fixed_order
from lingblame.report.wording import visible
from lingblame.sources.download import cache_folder

Spec = dict[str, Any]

# The Vega-Lite that Altair writes for, as vl-convert names it.
_VERSION = "_".join(alt.SCHEMA_VERSION.split(".")[:2])
_IDENTIFIER = re.compile(r'(<\w+ id="|(?:fill|clip-path)="url\(#)((?:gradient_|clip)\d+)')


@dataclass(frozen=True)
class Drawing:
    """A specification apart from its data, which take far less room as arrays than as objects."""

    spec: Spec
    fields: list[str]
    values: list[list[Any]]

    def standalone(self) -> Spec:
        """What `figures.js` puts together, too."""
        rows = [dict(zip(self.fields, row, strict=True)) for row in self.values]
        return self.spec | {"datasets": {"rows": rows}}


def drawing_of(figure: Figure) -> Drawing:
    """Only the columns that the chart names, and those that make a mark clickable, go with it."""
    spec, named = _blank(figure.chart, tuple(figure.options.items()))
    fields = [name for name in figure.rows[0] if name in named or name in ("examples", "href")]
    return Drawing(spec, fields, [[_datum(row[name]) for name in fields] for row in figure.rows])


def to_svg(spec: Spec) -> str:
    """Vega counts gradients and clips through the whole process, so each file's are numbered afresh."""
    svg = vl_convert.vegalite_to_svg(spec, vl_version=_VERSION, allowed_base_urls=[])
    numbers: dict[str, int] = {}
    return _IDENTIFIER.sub(lambda name: f"{name[1]}part{numbers.setdefault(name[2], len(numbers))}", svg)


def to_pdf(svg: str) -> bytes:
    return in_fixed_order(vl_convert.svg_to_pdf(svg))


def browser_script() -> bytes:
    """Vega for the pages. Bundling takes seconds and always gives the same bytes, so the result is kept."""
    kept = cache_folder() / "vega" / f"{vl_convert.__version__}-{_VERSION}.js"  # type: ignore[attr-defined]
    with contextlib.suppress(OSError):
        return kept.read_bytes()
    script = vl_convert.javascript_bundle(vl_version=_VERSION).encode()  # type: ignore[call-arg]
    with contextlib.suppress(OSError), atomic_write(kept) as draft:
        draft.write_bytes(script)
    return script


@cache
def _blank(
    chart: Callable[..., alt.TopLevelMixin], options: tuple[tuple[str, str | int], ...]
) -> tuple[Spec, set[str]]:
    """Validation would take most of the report's time, so it is left to the tests."""
    with debug_mode(False), alt.theme.enable("none"):
        spec = chart(alt.NamedData(name="rows"), **dict(options)).to_dict(validate=False)
    return spec | {"config": CONFIG}, set(re.findall(r"\w+", json.dumps(spec)))


def _datum(cell: Any) -> Any:
    if isinstance(cell, float):
        return float(f"{cell:.6g}")
    return visible(cell) if isinstance(cell, str) else cell
