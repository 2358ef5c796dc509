"""How the outputs of one corpus differ, and what its encodings do."""

from collections.abc import Iterator

from markupsafe import Markup

from lingblame.report.addresses import examples
from lingblame.report.document import Finding
from lingblame.report.findings.evidence import is_significant
from lingblame.report.findings.phrases import aside, code, name, sentence, slice_words
from lingblame.report.reader import Reader, Row, having, where
from lingblame.report.wording import counted, interval, metric_name, p_clause, percent, points

_MOST_FEATURED = 3


def featured(reader: Reader, corpus: str) -> list[Row]:
    """The outputs that stand for the corpus: the best few in the encoding orig, one seed of each."""
    outputs = reader.rows("outputs", corpus)
    plain = [row for row in outputs if row["encoding"] == "orig" and row["seed"] in (None, 1)]
    return (plain or outputs)[:_MOST_FEATURED]


def corpus_findings(reader: Reader, corpus: str) -> list[Finding]:
    return [*_lead(reader, corpus), *_gaps(reader, corpus), *_encodings(reader, corpus)]


def undecided(reader: Reader, corpus: str) -> list[str]:
    """Two scores side by side look like a ranking, so it is said where they are none."""
    lines = []
    if (pair := _leading_pair(reader, corpus)) and not is_significant(pair["p_adjusted"]):
        lines.append(
            f"The test cannot tell {pair['system']} from {pair['other']}: they differ by "
            f"{pair['difference']:.2f} points of {metric_name(reader.corpora[corpus]['metric'])} "
            f"({'; '.join(_uncertainty(pair, 'difference'))})."
        )
    lines += [
        f"For {row['parser']} on {corpus}, no other encoding is confirmed to be better. The best on dev, "
        f"{row['candidate']}, changes LAS on test by {row['test_gain']:+z.2f} "
        f"({interval(row['test_gain_low'], row['test_gain_high'], '{:+z.2f}'.format)})."
        for row in reader.rows("recommendations", corpus)
        if row["verdict"] != "gain"
    ]
    return lines


def gap_examples(row: Row) -> str:
    """The words of a differing slice that only the side which is worse on it has wrong."""
    worse, better = (row["system"], row["other"]) if row["gap"] > 0 else (row["other"], row["system"])
    return examples(row["corpus"], system=worse, other=better, slice=row["slice"])


def _leading_pair(reader: Reader, corpus: str) -> Row | None:
    """The best two in the encoding orig."""
    plain = [row["system"] for row in where(reader.rows("standings", corpus), encoding="orig")]
    pairs = where(reader.rows("pairs", corpus), system=plain[0], other=plain[1]) if len(plain) > 1 else []
    return pairs[0] if pairs else None


def _lead(reader: Reader, corpus: str) -> Iterator[Finding]:
    if (pair := _leading_pair(reader, corpus)) and is_significant(pair["p_adjusted"]):
        has_more = len(where(reader.rows("standings", corpus), encoding="orig")) > 2
        yield Finding(
            sentence(
                "{} beats {}{} by {:.2f} points of {} {}.",
                name(pair["system"]),
                name(pair["other"]),
                ", the next best," if has_more else "",
                pair["difference"],
                metric_name(reader.corpora[corpus]["metric"]),
                aside(*_uncertainty(pair, "difference")),
            ),
            href=f"{reader.corpus_page(corpus)}#comparison",
        )


def _gaps(reader: Reader, corpus: str) -> Iterator[Finding]:
    systems = {output["system"] for output in featured(reader, corpus)}
    rows = [row for row in reader.rows("differing_slices", corpus) if row["system"] in systems]
    for row in _plainly_apart(rows)[:2]:
        yield Finding(
            sentence(
                "On {}, {} is {} wrong and {} {}: a gap of {} points, against {} elsewhere {}.",
                slice_words(row["slice"]),
                name(row["system"]),
                percent(row["error_rate"]),
                name(row["other"]),
                percent(row["other_error_rate"]),
                points(row["gap"]),
                points(row["gap_elsewhere"]),
                _slice_support(row),
            ),
            gap_examples(row),
        )


def _encodings(reader: Reader, corpus: str) -> Iterator[Finding]:
    href = f"{reader.corpus_page(corpus)}#encodings"
    for row in where(reader.rows("recommendations", corpus), verdict="gain"):
        yield Finding(
            sentence(
                "Train {} on the encoding {}: it was best on dev, and gains {:.2f} points of LAS on test "
                "after converting back {}.",
                name(row["parser"]),
                code(row["recommended"]),
                row["test_gain"],
                aside(interval(row["test_gain_low"], row["test_gain_high"], "{:.2f}".format), _seeds(row)),
            ),
            href=href,
        )
    pairs = having(reader.rows("encoding_pairs", corpus), "p_adjusted")
    losses = [row for row in pairs if row["back_change"] < 0 and is_significant(row["p_adjusted"])]
    for row in sorted(losses, key=lambda row: row["back_change"])[:1]:
        yield Finding(
            sentence(
                "The encoding {} changes the LAS of {} by {:+.2f} points after converting back {}.",
                code(row["encoding"]),
                name(row["parser"]),
                row["back_change"],
                aside(*_uncertainty(row, "back_change"), _seeds(row)),
            ),
            href=href,
        )
    for row in _plainly_apart(reader.rows("encoding_slices", corpus))[:2]:
        yield Finding(
            sentence(
                "With the encoding {}, the error rate of {} on {} {} from {} to {}, and moves by {} points "
                "elsewhere {}.",
                code(row["encoding"]),
                name(row["parser"]),
                slice_words(row["slice"]),
                "falls" if row["gap"] < 0 else "rises",
                percent(row["orig_error_rate"]),
                percent(row["error_rate"]),
                points(row["gap_elsewhere"]),
                _slice_support(row),
            ),
            examples(corpus, encoding=row["encoding"], slice=row["slice"]),
        )


def _plainly_apart(slices: list[Row]) -> list[Row]:
    """The search weights frequent words down. A sentence quotes plain rates, which must show the gap too."""
    return [row for row in slices if row["gap"] * (row["gap"] - row["gap_elsewhere"]) > 0]


def _uncertainty(row: Row, column: str) -> list[str]:
    bounds = interval(row[f"{column}_low"], row[f"{column}_high"], "{:z.2f}".format)
    return [bounds] if row["p_adjusted"] is None else [bounds, p_clause(row["p_adjusted"], "adjusted p")]


def _slice_support(row: Row) -> Markup:
    return aside(counted(row["tokens"], "word"), p_clause(row["q_value"], "q"))


def _seeds(row: Row) -> str:
    return f"{row['seeds']} seeds" if (row["seeds"] or 1) > 1 else "one seed, so luck in training is left out"
