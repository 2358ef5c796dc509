"""Pages as files: HTML, and the exports of their figures and tables."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from lingblame.report import vega
from lingblame.report.addresses import FIRST_PAGE, export_stem
from lingblame.report.document import Figure, Page, Table
from lingblame.report.tables import Layout, lay_out
from lingblame.report.wording import visible

_COMPACT: dict[str, Any] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}


def write_assets(folder: Path) -> None:
    for asset in files("lingblame.report").joinpath("templates", "assets").iterdir():
        if not asset.name.startswith("."):
            _write(folder / "site" / asset.name, asset.read_bytes())
    _write(folder / "site" / "vega.js", vega.browser_script())


def write_page(page: Page, folder: Path) -> None:
    """The first page's exports are written as files. Any other page makes its own on a click."""
    sections = [(section, blocks) for section in page.sections if (blocks := section.content)]
    content = [block for _, blocks in sections for block in blocks]
    drawings = {block.name: vega.drawing_of(block) for block in content if isinstance(block, Figure)}
    layouts = {block.name: lay_out(block) for block in content if isinstance(block, Table)}
    texts, is_first = _table_exports(layouts), page.path == FIRST_PAGE
    if is_first:
        for name, export in (texts | _figure_exports(drawings)).items():
            _write(folder / export_stem(name), export)
    html = _template().render(
        page=page,
        root="../" * page.path.count("/") or "./",
        sections=sections,
        layouts=layouts,
        exports=export_stem("") if is_first else None,
        data={
            "figures": {name: vars(drawing) for name, drawing in drawings.items()},
            "texts": {} if is_first else texts,
        },
    )
    _write(folder / page.path, html)


def write_script(path: Path, function: str, argument: object) -> None:
    """Data as a call, since a page that was opened from a file can load scripts but fetch nothing."""
    _write(path, f"{function}({json.dumps(argument, **_COMPACT)});\n")


def _table_exports(layouts: dict[str, Layout]) -> dict[str, str | bytes]:
    return {
        f"{name}.{suffix}": text
        for name, layout in layouts.items()
        for suffix, text in (("csv", layout.csv), ("tex", layout.latex))
    }


def _figure_exports(drawings: dict[str, vega.Drawing]) -> dict[str, str | bytes]:
    exports: dict[str, str | bytes] = {}
    for name, drawing in drawings.items():
        spec = drawing.standalone()
        exports[f"{name}.svg"] = svg = vega.to_svg(spec)
        exports[f"{name}.pdf"] = vega.to_pdf(svg)
        exports[f"{name}.vl.json"] = json.dumps(spec, **_COMPACT)
    return exports


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lingblame.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = _COMPACT
    environment.filters["visible"] = visible
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("index.html")


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
