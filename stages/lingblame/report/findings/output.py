"""What is wrong with one output."""

from collections.abc import Iterator
from itertools import chain, islice

from markupsafe import Markup

from lingblame.report.addresses import examples
from lingblame.report.document import Finding
from lingblame.report.findings.evidence import beats_null, clears, is_significant
from lingblame.report.findings.phrases import aside, code, joined, sentence, slice_words
from lingblame.report.reader import Reader, Row, where
from lingblame.report.wording import count, counted, interval, metric_name, p_clause, percent

_SHAPES = {
    "arc_length": "Words at distance {} from their gold head",
    "projectivity": "Words on {} arcs",
    "vocabulary": "Words {} in training",
}


def facts(output: Row) -> str:
    """The score and the error rate, with their intervals."""
    rate = "no word has a label"
    if output["tokens"]:
        bounds = interval(output["error_rate_low"], output["error_rate_high"], percent)
        rate = f"{percent(output['error_rate'])} of {counted(output['tokens'], 'word')} wrong ({bounds})"
    if output["score"] is None:
        return rate
    bounds = interval(output["score_low"], output["score_high"], "{:.2f}".format)
    return f"{metric_name(output['metric'])} {output['score']:.2f} ({bounds}); {rate}"


def output_findings(reader: Reader, output: Row, *, most: int | None = None) -> list[Finding]:
    """The most useful first. A list cut to the `most` has only slices and relations, in equal parts."""
    slices, relations = _slices(reader, output), _relations(reader, output)
    if most:
        found = [*islice(slices, most - most // 2), *islice(relations, most // 2)]
        return [*found, *islice(chain(slices, relations), most - len(found))]
    return [
        *islice(slices, 3),
        *islice(relations, 3),
        *islice(_shapes(reader, output), 2),
        *_gain(reader, output),
        *_importance(reader, output),
    ]


def _slices(reader: Reader, output: Row) -> Iterator[Finding]:
    for row in reader.rows("slices", output["corpus"], output["system"]):
        # The search weights frequent words down, so a slice that it finds can have an ordinary plain rate.
        if row["error_rate_low"] is None or row["error_rate_low"] <= output["error_rate"]:
            continue
        like_peers = row["excess_p_value"] is not None and not is_significant(row["excess_p_value"])
        yield Finding(
            sentence(
                "{} are {} wrong {}, {:.1f} times the overall rate, and hold {} of the errors.{}",
                slice_words(row["slice"], opening=True),
                percent(row["error_rate"]),
                aside(_rate_interval(row), p_clause(row["q_value"], "q")),
                row["lift"],
                percent(row["error_share"]),
                " Their POS, length and frequency may explain that." if like_peers else "",
            ),
            examples(output["corpus"], system=output["system"], slice=row["slice"]),
        )


def _hard_groups(reader: Reader, output: Row, *dimensions: str) -> list[Row]:
    """Groups above the overall error rate, by the number of errors that this rate does not account for."""
    rows = reader.rows("breakdowns", output["corpus"], output["system"])
    rows = [row for row in rows if row["dimension"] in dimensions and row["error_rate_low"] is not None]
    overall = output["error_rate"]
    hard = [row for row in rows if clears(row["error_rate"], row["error_rate_low"], overall, len(rows))]
    return sorted(hard, key=lambda row: row["tokens"] * overall - row["errors"])


def _relations(reader: Reader, output: Row) -> Iterator[Finding]:
    for row in _hard_groups(reader, output, "relation"):
        mistakes = where(reader.rows("confusions", output["corpus"], output["system"]), relation=row["group"])
        common = [each for each in mistakes[1:2] if 10 * each["errors"] >= row["errors"]]
        yield Finding(
            sentence(
                "<strong>The relation {}</strong> is {} wrong {}. Of its {}, {}.",
                code(row["group"]),
                percent(row["error_rate"]),
                aside(_rate_interval(row)),
                counted(row["errors"], "error"),
                joined([_mistake(each) for each in [mistakes[0], *common]]),
            ),
            examples(output["corpus"], system=output["system"], relation=row["group"]),
        )


def _mistake(cell: Row) -> Markup:
    is_one = cell["errors"] == 1
    if cell["predicted_relation"] == cell["relation"]:
        return sentence("{} {} only the head wrong", count(cell["errors"]), "has" if is_one else "have")
    verb = "is" if is_one else "are"
    return sentence("{} {} labelled {}", count(cell["errors"]), verb, code(cell["predicted_relation"]))


def _shapes(reader: Reader, output: Row) -> Iterator[Finding]:
    hardest: dict[str, Row] = {}
    for row in _hard_groups(reader, output, *_SHAPES):
        if row["group"] != "root":
            hardest.setdefault(row["dimension"], row)
    for dimension, row in hardest.items():
        yield Finding(
            sentence(
                "<strong>{}</strong> are {} wrong {}, and hold {} of the errors.",
                _SHAPES[dimension].format(row["group"]),
                percent(row["error_rate"]),
                aside(_rate_interval(row)),
                percent(row["errors"] / output["errors"]),
            ),
            href=f"{reader.output_page(output['corpus'], output['system'])}#figure-breakdowns",
        )


def _gain(reader: Reader, output: Row) -> Iterator[Finding]:
    rows = where(reader.rows("gains", output["corpus"], output["system"]), learner="classifier")
    gains = {row["control"]: row for row in rows}
    plain, beyond = gains.get("len_freq"), gains.get("pos_len_freq")
    if plain and beyond and beats_null(plain):
        yield Finding(
            sentence(
                "<strong>POS and morphology help to predict the errors</strong>: F1 is {:.3f}, which is "
                "{:.3f} more than with them permuted {}. Morphology beyond POS adds {:+z.3f} {}{}.",
                plain["full_score"],
                plain["gain"],
                _null_spread(plain),
                beyond["gain"],
                _null_spread(beyond),
                "" if beats_null(beyond) else ", which this test cannot tell from noise",
            ),
            href=f"{reader.output_page(output['corpus'], output['system'])}#prediction",
        )


def _null_spread(gain: Row) -> Markup:
    permutations = counted(gain["permutations"], "permutation")
    if gain["p_value"] is not None:
        return aside(f"{p_clause(gain['p_value'])} by {permutations}")
    return aside(f"SD {gain['null_sd']:.3f} over {permutations}")


def _importance(reader: Reader, output: Row) -> Iterator[Finding]:
    rows = where(reader.rows("ablations", output["corpus"], output["system"]), is_tag=False)
    clear = (
        row
        for row in rows
        if clears(row["importance"], row["importance_low"], row["floor"], len(rows), noisy_bar=True)
    )
    for row in islice(clear, 1):
        yield Finding(
            sentence(
                "<strong>The category {} matters</strong>: without it, F1 on the training data falls by "
                "{:.3f} {}, against a floor of {:z.3f} for noise.",
                code(row["removed"]),
                row["importance"],
                aside(interval(row["importance_low"], row["importance_high"], "{:.3f}".format)),
                row["floor"],
            ),
            href=f"{reader.output_page(output['corpus'], output['system'])}#figure-importance",
        )


def _rate_interval(row: Row) -> str:
    return interval(row["error_rate_low"], row["error_rate_high"], percent)
