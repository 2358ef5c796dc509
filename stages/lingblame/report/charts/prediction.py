"""How well errors are predicted: Figures 2 to 4 of Bollmann and Søgaard (2021), and their corrections."""

import altair as alt

from lingblame.report.charts.theme import (
    BLUE,
    GREEN,
    GREY,
    IN_ORDER,
    INK,
    ORANGE,
    SKY,
    VERMILION,
    Data,
    keyed,
    layers,
    names_across,
    names_down,
    panels,
    tips,
    zero_line,
)


def f1_against_error_rate(data: Data) -> alt.LayerChart:
    """Takes `task, corpus, system, error_rate, f1_full`."""
    outputs = (
        alt.Chart()
        .mark_point(size=45, opacity=0.75, strokeWidth=1.4, cursor="pointer")
        .encode(
            x=alt.X("error_rate:Q", title="Error rate of the system", axis=alt.Axis(format="%")),
            y=alt.Y("f1_full:Q", title="F1 of predicting its errors"),
            color=alt.Color("task:N", title="Task"),
            shape=alt.Shape("task:N", title="Task"),
            tooltip=tips("corpus", "system", error_rate=".1%", f1_full=".3f"),
        )
    )
    always = (
        alt.Chart()
        .transform_aggregate(highest="max(error_rate)")
        .transform_calculate(error_rate="sequence(0, datum.highest * 1.001, datum.highest / 50)")
        .transform_flatten(["error_rate"])
        .transform_calculate(f1_full="2 * datum.error_rate / (1 + datum.error_rate)")
        .mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1.2)
        .encode(x="error_rate:Q", y="f1_full:Q")
    )
    return layers(data, always, outputs, width=560, height=340)


def f1_letter_values(data: Data) -> alt.FacetChart:
    """Takes `task, features`, and either a box (`depth, lower, upper, median`) or a point (`f1`)."""
    shade = alt.Color(
        "features:N", scale=alt.Scale(domain=["full", "control"], range=[BLUE, ORANGE]), legend=None
    )
    rows = alt.Chart().encode(y=alt.Y("features:N", title=None, scale=alt.Scale(domain=["full", "control"])))
    boxes = rows.transform_filter("isValid(datum.depth)")
    return panels(
        data,
        alt.Facet("task:N"),
        boxes.mark_bar(
            stroke="white", strokeWidth=0.6, opacity=1, height=alt.ExprRef("32 / pow(1.5, datum.depth)")
        ).encode(
            x=alt.X("lower:Q", title="Cross-validated F1 of predicting errors"),
            x2="upper:Q",
            color=shade,
            tooltip=tips("features", outputs=",", lower=".3f", median=".3f", upper=".3f"),
        ),
        boxes.mark_tick(color=INK, size=32, thickness=2, opacity=1).encode(x="median:Q"),
        rows.transform_filter("isValid(datum.f1)")
        .mark_point(size=36, opacity=1, shape="diamond", filled=True)
        .encode(x="f1:Q", color=shade, tooltip=tips("features", f1=".3f")),
        width=620,
        height=alt.Step(38),
        columns=1,
    )


def gain_by_language(data: Data, step: int) -> alt.VConcatChart:
    """Takes `language_name, mfe, corrected_gain`, and the extremes, quartiles and median of delta F1."""
    details = tips("language_name", outputs=",", mfe=".2f", median_delta_f1="+.3f", corrected_gain="+.3f")
    shade = alt.Fill("mfe:Q", legend=None, scale=alt.Scale(range=["#c6e0f0", BLUE]))
    complexity = (
        alt.Chart(width=alt.Step(step), height=80)
        .mark_bar(cursor="pointer", width={"band": 0.7})
        .encode(
            x=alt.X("language_name:N", sort=IN_ORDER, axis=None, scale=alt.Scale(padding=0)),
            y=alt.Y("mfe:Q", title="MFE (bits)", axis=alt.Axis(tickCount=3)),
            fill=shade,
            tooltip=details,
        )
    )
    across = names_across("language_name").scale(type="band", padding=0)
    languages = alt.Chart().encode(x=across, tooltip=details)
    key = {"median delta F1": INK, "mean corrected gain": VERMILION}
    (medians, colour), (corrected, _) = (keyed(label, key) for label in key)
    gains = alt.LayerChart(
        layer=[
            zero_line("y"),
            languages.mark_rule(color=GREY).encode(y=alt.Y("lowest:Q", title="Gain in F1"), y2="highest:Q"),
            languages.mark_bar(cursor="pointer", width={"band": 0.7}).encode(
                y="lower_quartile:Q", y2="upper_quartile:Q", fill=shade
            ),
            medians.mark_tick(thickness=2, size=0.7 * step, opacity=1).encode(
                x=across, y="median_delta_f1:Q", color=colour, tooltip=details
            ),
            corrected.mark_point(shape="diamond", filled=True, opacity=1, size=45).encode(
                x=across, y="corrected_gain:Q", color=colour, tooltip=details
            ),
        ],
        width=alt.Step(step),
        height=280,
    )
    chart = alt.VConcatChart(data=data, vconcat=[complexity, gains], spacing=12)
    return chart.transform_window(order="row_number()")


def gain_against_mfe(data: Data) -> alt.FacetChart:
    """Takes `panel, language_name, mfe, gain`."""
    languages = alt.Chart().encode(
        x=alt.X("mfe:Q", title="MFE (bits)"), y=alt.Y("gain:Q", title="Gain in F1")
    )
    return panels(
        data,
        alt.Facet("panel:N", sort=IN_ORDER),
        zero_line("y"),
        languages.mark_circle(size=40, cursor="pointer").encode(
            tooltip=tips("language_name", mfe=".2f", gain="+.3f")
        ),
        languages.transform_regression("mfe", "gain").mark_line(color=INK, strokeWidth=1.2),
        width=270,
        height=220,
        columns=3,
    )


def f1_by_output(data: Data) -> alt.LayerChart:
    """Takes `system, f1_full, f1_control, f1_null, f1_always`."""
    key = {
        "all features": BLUE,
        "morphology permuted": SKY,
        "length and frequency": ORANGE,
        "always wrong": GREEN,
    }
    shapes = alt.Scale(domain=list(key), range=["circle", "square", "triangle-up", "cross"])
    marks = []
    for label, field in zip(key, ("f1_full", "f1_null", "f1_control", "f1_always"), strict=True):
        chart, colour = keyed(label, key)
        marks.append(
            chart.mark_point(filled=True, size=75, opacity=0.9, cursor="pointer").encode(
                x=alt.X(
                    f"{field}:Q", title="F1 of predicting errors", scale=alt.Scale(zero=False, padding=12)
                ),
                y=names_down("system").axis(grid=True),
                color=colour,
                shape=alt.Shape("key:N", scale=shapes, title=None, legend=alt.Legend(orient="top")),
                tooltip=tips("system", f1_full=".3f", f1_null=".3f", f1_control=".3f", f1_always=".3f"),
            )
        )
    return layers(data, *marks, width=600, height=alt.Step(22))
