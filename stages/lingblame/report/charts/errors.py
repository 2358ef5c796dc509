"""Where one system is wrong."""

import altair as alt

from lingblame.report.charts.theme import (
    BLUE,
    GREY,
    IN_ORDER,
    INK,
    ORANGE,
    SKY,
    Data,
    layers,
    names_across,
    names_down,
    panels,
    tips,
)

_RATE_TIPS = {
    "tokens": ",",
    "errors": ",",
    "error_rate": ".1%",
    "error_rate_low": ".1%",
    "error_rate_high": ".1%",
}


def slice_rates(data: Data) -> alt.LayerChart:
    """Takes `slice, tokens, errors, error_rate` with its interval, and the system's `overall` rate."""
    rows = alt.Chart().encode(y=names_down("slice"), tooltip=tips("slice", **_RATE_TIPS))
    rate = alt.X("error_rate:Q", title="Error rate", axis=alt.Axis(format="%"))
    return layers(
        data,
        rows.mark_bar(color=SKY, height=14, cursor="pointer").encode(x=rate),
        rows.mark_rule(color=INK).encode(x="error_rate_low:Q", x2="error_rate_high:Q"),
        rows.transform_calculate(size="format(datum.errors, ',') + ' of ' + format(datum.tokens, ',')")
        .mark_text(align="left", dx=8, color=INK)
        .encode(x=alt.value("width"), text="size:N"),
        _overall().encode(x="overall:Q"),
        width=460,
        height=alt.Step(22),
    )


def relation_errors(data: Data) -> alt.LayerChart:
    """Takes the rows of `breakdowns` for relations, with their value as `group`."""
    kinds = {"head": BLUE, "head and label": "#003d60", "label": ORANGE}
    rows = alt.Chart().encode(y=names_down("group"), tooltip=tips("group", **_RATE_TIPS))
    bars = (
        rows.transform_fold(["head_only_errors", "head_and_label_errors", "label_only_errors"])
        .transform_calculate(
            kind="{head_only_errors: 'head', label_only_errors: 'label'}[datum.key] || 'head and label'"
        )
        .mark_bar(height=14, cursor="pointer")
        .encode(
            x=alt.X("value:Q", title="Wrong words", axis=alt.Axis(tickMinStep=1)),
            color=alt.Color(
                "kind:N",
                title="What is wrong",
                scale=alt.Scale(domain=list(kinds), range=list(kinds.values())),
                legend=alt.Legend(orient="top"),
            ),
            order="kind:O",
        )
    )
    rates = (
        rows.transform_calculate(rate="format(datum.error_rate, '.0%') + ' of ' + format(datum.tokens, ',')")
        .mark_text(align="left", dx=5, color=INK)
        .encode(x="errors:Q", text="rate:N")
    )
    return layers(data, bars, rates, width=640, height=alt.Step(20))


def breakdown_rates(data: Data) -> alt.FacetChart:
    """Takes the other rows of `breakdowns`, each with its `panel` and the system's `overall` rate."""
    groups = alt.Chart().encode(
        x=alt.X("group:N", sort=IN_ORDER, title=None, axis=alt.Axis(labelAngle=0, labelFontSize=11)),
        tooltip=tips("group", **_RATE_TIPS),
    )
    rate = alt.Y("error_rate:Q", title="Error rate", axis=alt.Axis(format="%"))
    chart = panels(
        data,
        alt.Facet("panel:N"),
        groups.mark_bar(color=SKY, width={"band": 0.7}).encode(y=rate),
        groups.mark_rule(color=INK).encode(y="error_rate_low:Q", y2="error_rate_high:Q"),
        _overall().encode(y="overall:Q"),
        width=260,
        height=130,
        columns=3,
    )
    return chart.properties(resolve=alt.Resolve(scale={"x": "independent"}))


def confusion_matrix(data: Data) -> alt.LayerChart:
    """Takes `relation, predicted_relation, errors`, and `row` and `column`, by which the axes are sorted."""
    cells = alt.Chart().encode(
        x=alt.X(
            "predicted_relation:N",
            title="Predicted relation",
            sort=alt.EncodingSortField("column", op="min"),
            axis=alt.Axis(orient="top", labelAngle=-55, grid=True, zindex=0),
        ),
        y=alt.Y(
            "relation:N",
            title="Gold relation",
            sort=alt.EncodingSortField("row", op="min"),
            axis=alt.Axis(grid=True, zindex=0),
        ),
        tooltip=tips("relation", "predicted_relation", errors=","),
    )
    on_diagonal = alt.when("datum.relation === datum.predicted_relation")
    return layers(
        data,
        cells.mark_rect(cursor="pointer", strokeWidth=1.2).encode(
            color=alt.Color("errors:Q", title="Wrong words", scale=alt.Scale(type="sqrt", zero=True)),
            stroke=on_diagonal.then(alt.value(ORANGE)).otherwise(alt.value("transparent")),
        ),
        cells.transform_joinaggregate(most="max(errors)")
        .mark_text(fontSize=10, cursor="pointer")
        .encode(text="errors:Q", color=_white_if("datum.errors > 0.3 * datum.most")),
        width=alt.Step(25),
        height=alt.Step(18),
    )


def relations_by_system(data: Data) -> alt.LayerChart:
    """Takes `system, relation, tokens, errors, error_rate` with its interval."""
    cells = alt.Chart().encode(
        x=names_across("relation"), y=names_down("system"), tooltip=tips("system", "relation", **_RATE_TIPS)
    )
    shade = alt.Color(
        "error_rate:Q",
        title="Error rate",
        scale=alt.Scale(domain=[0, 1]),
        legend=alt.Legend(format="%", gradientLength=90),
    )
    return layers(
        data,
        cells.mark_rect(stroke="white", cursor="pointer").encode(color=shade),
        cells.mark_text(cursor="pointer").encode(
            text=alt.Text("error_rate:Q", format=".0%"), color=_white_if("datum.error_rate > 0.52")
        ),
        width=alt.Step(36),
        height=alt.Step(22),
    )


def _overall() -> alt.Chart:
    return alt.Chart(mark=alt.MarkDef("rule", color=GREY, strokeDash=[4, 3])).transform_aggregate(
        overall="max(overall)"
    )


def _white_if(condition: str) -> "alt.ColorValue":
    return alt.ColorValue(INK, condition={"test": condition, "value": "white"})
