"""The five forms of chart, as Vega-Lite specifications without their data.

Each is one view, so it fits any width: a page, a column or a phone. They are plain dictionaries, since
importing Altair would take longer than the rest of a small report; the tests validate them with it.
Colours are Okabe and Ito's, and a shape, place or number repeats each.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

Spec = dict[str, Any]

POINTS_PER_PIXEL = 0.75
PAGE, COLUMN = 606, 292
"""In pixels: 16 cm and 7.7 cm, the text block and the column of an A4 paper at ACL."""
MOST_GRID_COLUMNS = 16

BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
INK, GREY, PALE, MIST = "#1c2430", "#6b7582", "#b4bcc6", "#cfe9f8"

BREAK = "\u200b"
_TEXT = {"labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal"}
CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "mark": {"color": SKY},
    "range": {"category": [BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, INK, GREY]},
    "axis": _TEXT
    | {"gridColor": "#e9ecf0", "domainColor": GREY, "tickColor": GREY, "labelLimit": 290, "zindex": 0},
    "axisQuantitative": {"tickCount": 5},
    # Legends are stacked and grow leftwards, over the rows' names, as there is no room on the right.
    "legend": _TEXT
    | {"orient": "top", "labelLimit": 280, "symbolOpacity": 1, "columns": 4}
    # Vega-Lite's schema allows a layout only as an expression.
    | {"layout": {"expr": "{offset: 10, top: {anchor: 'end', direction: 'vertical', margin: 2, offset: 6}}"}},
    "text": {"fontSize": 11, "color": INK},
}


def bars(
    title: str, number: str, colours: Mapping[str, str] | None = None, marker: str = "", baseline: str = ""
) -> Spec:
    """Rows have `label` and `value`, and may have an interval `low, high`, a `start` and a `remark`.

    A row may be `faint`, or be on `side` 0 or 1 of its label. `colours` are those of each row's `group`.
    The other arguments name the fields that they draw.
    """
    bar = {"x": _amount("end", title, number), "x2": {"field": "start"}, "tooltip": _tips(number, colours)}
    ends = [_calculated(start="datum.start || 0"), _calculated(end="datum.start + datum.value")]
    if colours:
        bar["color"] = _key("group", colours, symbolType="square")
    return _rows(
        _layer("bar", bar, height=13, opacity={"expr": "datum.faint ? 0.35 : 1"})
        | {"transform": [{"filter": "isValid(datum.value)"}, *ends]},
        _interval(INK),
        *([_marker(marker)] if marker else []),
        *([_baseline(baseline)] if baseline else []),
    )


def differences(title: str) -> Spec:
    """Rows have `label, value, low, high, remark`, and a `group` that gives the test's verdict, if any."""
    verdicts = {"significant": BLUE, "not significant": "white"}
    position = {
        "x": _amount("value", title, "+") | {"scale": {"padding": 10}},
        "tooltip": _tips("+.2f", True),
    }
    verdict = {"fill": _key("group", verdicts, symbolStrokeColor=BLUE)}
    return _rows(
        _interval(BLUE),
        _layer("point", position | verdict, "isValid(datum.group)", size=70, stroke=BLUE, opacity=1),
        _layer("tick", position, "!isValid(datum.group)", color=INK, thickness=3, size=14, opacity=1),
    )


def boxes(title: str, number: str, marker: str = "") -> Spec:
    """A row is a box (`label, lower, value, upper`, whiskers `low, high`) or a `point`.

    A box of greater `depth` is thinner.
    """
    is_box, tips = "isValid(datum.lower)", _tips(number)
    box = {"x": _amount("lower", title, number), "x2": {"field": "upper"}, "tooltip": tips}
    return _rows(
        _interval(GREY),
        _layer("bar", box, is_box, height={"expr": "13 / pow(1.5, datum.depth || 0)"}),
        _layer("tick", {"x": _field("value"), "tooltip": tips}, is_box, color=INK, thickness=2, size=13),
        _layer("circle", {"x": _field("point")}, "isValid(datum.point)", color=BLUE, size=18),
        *([_marker(marker)] if marker else []),
    )


def scatter(x: str, y: str, groups: Iterable[str], x_number: str = "", curve: str = "") -> Spec:
    """Rows have `label, group, x, y`. Those that are `fitted` give their group a least-squares line.

    Rows with `curve` in the place of `y` make the dashed line of that name.
    """
    across = _amount("x", x, x_number) | {"scale": {"zero": False, "padding": 10}}
    # Colours and shapes share a legend only if they are given the same domain.
    group = _field("group", "nominal", title=None, scale={"domain": list(groups)})
    place = {"x": across, "y": _amount("y", y, "")}
    tips = [
        _field("label", "nominal"),
        _field("x", title=x, format=".3~f"),
        _field("y", title=y, format=".3f"),
    ]
    fit = _layer("line", place | {"stroke": group}, "datum.fitted", strokeWidth=1.3)
    fit["transform"].append({"regression": "y", "on": "x", "groupby": ["group"]})
    dashed = _layer("line", {"x": across, "y": _field("curve", title=y)}, "isValid(datum.curve)", color=GREY)
    layers = [
        *([_named(dashed, curve, "strokeDash", [4, 3])] if curve else []),
        fit,
        _layer(
            "point",
            place | {"color": group, "shape": group, "tooltip": tips},
            "isValid(datum.y)",
            filled=True,
            size=40,
        ),
    ]
    return {"layer": layers, "height": 280}


def grid(title: str, number: str, limit: float = 0, x: str | None = None, y: str | None = None) -> Spec:
    """Rows have `label, column, value`, and may have a `remark` to print and `outlined`.

    With a `limit`, colours run from minus to plus that. Cells are sorted by `down` and `across`.
    """
    scale: Spec = {"range": ["#f2f7fb", "#4da3d6"], "type": "sqrt", "zero": True}
    if limit:
        scale = {"range": ["#ee9a5c", "#f7f7f7", "#62aedb"], "domain": [-limit, limit], "clamp": True}
    legend = {"format": number, "gradientLength": 160, "titleLimit": 280, "orient": "bottom"}
    cell = {
        "color": _field("value", title=title, scale=scale | {"interpolate": "lab"}, legend=legend),
        "stroke": {"condition": {"test": "datum.outlined", "value": INK}, "value": None},
        "tooltip": [_field("label", "nominal", title="Row"), _field("column", "nominal", title="Column")],
    }
    cell["tooltip"] = [*cell["tooltip"], _field("value", title=title, format=".3~f")]
    lines = {
        "grid": True,
        "zindex": 0,
        "tickBand": "extent",
        "ticks": False,
        "domain": False,
        "labelPadding": 4,
    }
    top = lines | {"orient": "top", "labelAngle": -45, "labelLimit": 110}
    return {
        "encoding": {
            "x": _field("column", "nominal", title=x, sort=_by("across"), axis=top),
            "y": _field("label", "nominal", title=y, sort=_by("down"), axis=lines | {"labelLimit": 150}),
        },
        "layer": [_layer("rect", cell, strokeWidth=0.8), _remarks({})],
        "height": {"step": 18},
        "usermeta": {"form": "grid"},
    }


def used(colours: Mapping[str, str], rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The colours of the groups that have rows, so that a legend lists no others."""
    groups = {row.get("group") for row in rows}
    return {group: colour for group, colour in colours.items() if group in groups}


def on_two_lines(label: str, width: int) -> str:
    """A row's name, broken once if it has more characters than `width`. It needs a chart that is `spaced`."""
    spaces = [place for place, character in enumerate(label, 1) if character == " "]
    if len(label) <= width or not spaces:
        return label
    middle = min(spaces, key=lambda place: abs(2 * place - len(label)))
    return label[:middle] + BREAK + label[middle:]


def spaced(chart: Spec, step: int = 27) -> Spec:
    return chart | {"height": {"step": step}}


def _rows(*layers: Spec) -> Spec:
    """A line for each label, in the order of the rows, with its remark on the right."""
    lines = f"split(datum.label, '{BREAK}')"
    axis = {"ticks": False, "domain": False, "labelPadding": 6, "labelExpr": lines, "labelLineHeight": 13}
    axis["labelOffset"] = {"expr": f"-6 * (length(split(datum.value, '{BREAK}')) - 1)"}
    names = {"y": _field("label", "nominal", title=None, sort=_by("order"), axis=axis)}
    shift = {"yOffset": {"expr": "isValid(datum.side) ? 14 * datum.side - 7 : 0"}}
    zero: Spec = _layer("rule", {"x": {"datum": 0}}, color=GREY) | {"data": {"values": [{}]}}
    remarks = _remarks({"x": {"value": "width"}}, align="left", dx=8)
    return {
        "transform": [{"window": [{"op": "row_number", "as": "order"}]}],
        "layer": [
            zero,
            *(
                each
                if each.get("name")
                else each | {"mark": each["mark"] | shift, "encoding": names | each["encoding"]}
                for each in (*layers, remarks)
            ),
        ],
        "height": {"step": 20},
        "usermeta": {"form": "rows"},
    }


def _layer(mark: str, encoding: Spec, only: str = "", **style: Any) -> Spec:
    """Marks with a tooltip carry the data; screen readers skip the others."""
    layer: Spec = {"mark": {"type": mark, "aria": "tooltip" in encoding, **style}, "encoding": encoding}
    return layer | {"transform": [{"filter": only}]} if only else layer


def _interval(colour: str) -> Spec:
    return _layer("rule", {"x": _field("low"), "x2": {"field": "high"}}, "isValid(datum.low)", color=colour)


def _marker(name: str) -> Spec:
    style: Spec = {"color": VERMILION, "filled": True, "size": 55, "opacity": 1}
    return _named(
        _layer("point", {"x": _field("marker")}, "isValid(datum.marker)", **style), name, "shape", "diamond"
    )


def _baseline(name: str) -> Spec:
    once = {"aggregate": [{"op": "max", "field": "baseline", "as": "baseline"}]}
    line = _layer("rule", {"x": _field("baseline")}, color=GREY) | {"name": "baseline", "transform": [once]}
    return _named(line, name, "strokeDash", [4, 3])


def _remarks(place: Spec, **style: Any) -> Spec:
    return _layer("text", place | {"text": _field("remark", "nominal")}, "datum.remark", **style)


def _field(name: str, kind: str = "quantitative", **properties: Any) -> Spec:
    return {"field": name, "type": kind, **properties}


def _amount(name: str, title: str, number: str) -> Spec:
    return _field(name, title=title, axis={"format": "%"} if number.endswith("%") else {})


def _key(name: str, colours: Mapping[str, str], **legend: Any) -> Spec:
    scale = {"domain": list(colours), "range": list(colours.values())}
    return _field(name, "nominal", title=None, scale=scale, legend=legend)


def _named(layer: Spec, name: str, channel: str, look: object) -> Spec:
    """The layer with a constant look that has an entry in the legend."""
    return layer | {
        "transform": [*layer["transform"], _calculated(key=json.dumps(name))],
        "encoding": layer["encoding"]
        | {channel: _field("key", "nominal", title=None, scale={"range": [look]})},
    }


def _by(field: str) -> Spec:
    return {"field": field, "op": "min"}


def _calculated(**formula: str) -> Spec:
    ((name, expression),) = formula.items()
    return {"calculate": expression, "as": name}


def _tips(number: str, grouped: object = None) -> list[Spec]:
    names = {"label": "Row", **({"group": "Kind"} if grouped else {})}
    figures = {"value": "Value", "low": "From", "high": "To"}
    return [
        *(_field(name, "nominal", title=title) for name, title in names.items()),
        *(_field(name, title=title, format=number) for name, title in figures.items()),
    ]
