"""Eq. 2 of Bollmann and Søgaard (2021), always beside its floor."""

from typing import Any

import altair as alt

from lingblame.report.charts.theme import (
    BLUE,
    GREY,
    INK,
    SKY,
    VERMILION,
    Data,
    keyed,
    layers,
    names_down,
    tips,
    zero_line,
)

_TITLE = "Fall of training F1 without the category"
HEAT_LIMIT = 0.03
_KEY = {"importance": SKY, "floor: importance of noise": VERMILION}


def importance_against_floor(data: Data) -> alt.LayerChart:
    """Takes `removed, floor, importance` with its interval."""
    rows: dict[str, Any] = {
        "y": names_down("removed"),
        "tooltip": tips(
            "removed", importance=".4f", importance_low=".4f", importance_high=".4f", floor=".4f"
        ),
    }
    bars, colour = keyed("importance", _KEY)
    return layers(
        data,
        bars.mark_bar(height=13).encode(x=alt.X("importance:Q", title=_TITLE), color=colour, **rows),
        alt.Chart().mark_rule(color=INK).encode(x="importance_low:Q", x2="importance_high:Q", **rows),
        _floor("floor").encode(**rows),
        width=560,
        height=alt.Step(21),
    )


def importance_quartiles(data: Data) -> alt.LayerChart:
    """Figure 5. Takes `category, median_floor`, and the tails, quartiles and median of importance."""
    rows: dict[str, Any] = {
        "y": names_down("category"),
        "tooltip": tips("category", outputs=",", median=".4f", median_floor=".4f"),
    }
    boxes, colour = keyed("importance", _KEY)
    return layers(
        data,
        zero_line("x"),
        alt.Chart()
        .mark_rule(color=GREY)
        .encode(x=alt.X("lower_tail:Q", title=_TITLE), x2="upper_tail:Q", **rows),
        boxes.mark_bar(height=14).encode(x="lower_quartile:Q", x2="upper_quartile:Q", color=colour, **rows),
        alt.Chart().mark_tick(color=INK, thickness=2, size=14, opacity=1).encode(x="median:Q", **rows),
        _floor("median_floor").encode(**rows),
        width=620,
        height=alt.Step(23),
    )


def importance_by_language(data: Data, step: int) -> alt.LayerChart:
    """Takes `category, language_name, importance, floor, above_floor`; the last is None for a gap."""
    cells = alt.Chart().encode(
        x=alt.X("language_name:N", title=None, axis=alt.Axis(labelAngle=-55)), y=names_down("category")
    )
    shade = alt.Color(
        "above_floor:Q",
        title="Importance less its floor",
        scale=alt.Scale(
            domain=[-HEAT_LIMIT, HEAT_LIMIT], clamp=True, range=[VERMILION, "white", BLUE], interpolate="lab"
        ),
        legend=alt.Legend(orient="top", gradientLength=260, format="+.2f"),
    )
    details = tips(
        "language_name", "category", outputs=",", importance=".4f", floor=".4f", above_floor="+.4f"
    )
    return layers(
        data,
        cells.transform_filter("isValid(datum.above_floor)")
        .mark_rect(stroke="#dde2e8", strokeWidth=0.5)
        .encode(color=shade, tooltip=details),
        cells.transform_filter("!isValid(datum.above_floor)").mark_text(text="×", color=GREY),
        width=alt.Step(step),
        height=alt.Step(18),
    )


def _floor(field: str) -> alt.Chart:
    chart, colour = keyed("floor: importance of noise", _KEY)
    points: alt.Chart = chart.mark_point(shape="diamond", filled=True, size=55, opacity=1)
    return points.encode(x=f"{field}:Q", color=colour)
