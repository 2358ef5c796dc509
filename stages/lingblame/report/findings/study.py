"""What holds across languages and corpora."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from markupsafe import Markup

from lingblame.report.columns import COLUMNS
from lingblame.report.document import Finding
from lingblame.report.findings.evidence import MIN_POINTS, Mean, is_significant, mean_of
from lingblame.report.findings.phrases import aside, code, name, sentence, slice_words
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.wording import interval, metric_name, p_clause, task_name


def task_findings(reader: Reader, task: str) -> list[Finding]:
    makers = (_gain, _complexity, _importance, _recurring_slices, _leader)
    return [finding for make in makers for finding in make(reader, task)]


def task_cautions(reader: Reader, task: str) -> list[str]:
    """A table sorted by importance looks like a list of causes, so it is said where it is none."""
    if not _above_floor(reader, task) or any(_importance(reader, task)):
        return []
    return [
        f"In {task_name(task)}, no category's importance is clearly above that of noise across languages."
    ]


def scheme_findings(reader: Reader) -> list[Finding]:
    return [*_mean_changes(reader), *_regressions(reader)]


def _gain(reader: Reader, task: str) -> Iterator[Finding]:
    languages = having(where(reader.rows("languages"), task=task), "corrected_gain", "gain_beyond_pos")
    gain, beyond = (mean_of([row[key] for row in languages]) for key in ("corrected_gain", "gain_beyond_pos"))
    if gain and beyond and gain.low > 0:
        yield Finding(
            sentence(
                "<strong>POS and morphology help to predict errors</strong>: over {} languages, F1 is "
                "{:.3f} higher than with them permuted {}. Morphology beyond POS adds {:+z.3f} {}. The "
                "uncorrected delta F1 of Bollmann and Søgaard (2021) averages {:+z.3f}.",
                gain.points,
                gain.value,
                _bounds(gain, 3),
                beyond.value,
                _bounds(beyond, 3),
                fmean(row["delta_f1"] for row in languages),
            ),
            href=f"index.html#figure-gain-by-language-{task}",
        )


def _complexity(reader: Reader, task: str) -> Iterator[Finding]:
    rows = where(reader.rows("gain_correlations"), task=task, learner="classifier", control="len_freq")
    rows = having(rows, "r_low", "r_high")
    if len(rows) == 2 and any(map(_excludes_zero, rows)):
        yield Finding(
            sentence(
                "<strong>Uncorrected delta F1 {} morphological complexity</strong> (MFE): r = {:+.2f} {}. "
                "The corrected gain {} it: r = {:+.2f} {}.",
                *(
                    part
                    for row in rows
                    for part in (
                        _trend(row),
                        row["r"],
                        aside(interval(row["r_low"], row["r_high"], "{:+z.2f}".format)),
                    )
                ),
            ),
            href=f"index.html#figure-gain-against-mfe-{task}",
        )


def _excludes_zero(row: Row) -> bool:
    return bool(row["r_low"] > 0 or row["r_high"] < 0)


def _trend(row: Row) -> str:
    if not _excludes_zero(row):
        return "shows no clear link to"
    return "rises with" if row["r"] > 0 else "falls with"


def _above_floor(reader: Reader, task: str) -> dict[str, Mean]:
    """For each category that enough languages have."""
    categories = grouped(where(reader.rows("importance_by_language"), task=task), "category")
    means = {each: mean_of([row["above_floor"] for row in rows]) for each, rows in categories.items()}
    return {category: mean for category, mean in means.items() if mean}


def _importance(reader: Reader, task: str) -> Iterator[Finding]:
    means = _above_floor(reader, task)
    clear = [
        each for each, mean in means.items() if mean.value > 0 and is_significant(mean.p_value, len(means))
    ]
    for category in sorted(clear, key=lambda each: -means[each].value)[:2]:
        rows = where(reader.rows("importance_by_language"), task=task, category=category)
        yield Finding(
            sentence(
                "<strong>The category {} matters</strong>: over {} languages, its importance is {:.4f} "
                "against a floor of {:z.4f} for noise, or {:.4f} more {}.",
                code(category),
                len(rows),
                fmean(row["importance"] for row in rows),
                fmean(row["floor"] for row in rows),
                means[category].value,
                _bounds(means[category], 4),
            ),
            href=f"index.html#figure-importance-by-language-{task}",
        )


def _recurring_slices(reader: Reader, task: str) -> Iterator[Finding]:
    for row in where(reader.rows("recurring_slices"), task=task)[:2]:
        if row["languages"] >= MIN_POINTS and 5 * row["weak_languages"] >= row["languages"]:
            yield Finding(
                sentence(
                    "{} are found to be weak for most systems in {} of {} languages, with a median of "
                    "{:.1f} times the overall error rate {}.",
                    slice_words(row["slice"], opening=True),
                    row["weak_languages"],
                    row["languages"],
                    row["median_lift"],
                    aside(f"range {row['lowest_lift']:.1f} to {row['highest_lift']:.1f}", "each at q ≤ 0.05"),
                ),
                href="index.html#table-recurring-slices",
            )


def _leader(reader: Reader, task: str) -> Iterator[Finding]:
    """A missing output scores 0, so a lead counts only between two systems that lack none.

    The test ignores luck in training, so it says too little about the study's own parsers.
    """
    rows = where(reader.rows("macro_ranking"), task=task)
    if len(rows) < 2 or rows[0]["missing"] or rows[1]["missing"] or rows[0]["worst_rank"] > 1:
        return
    first, second = rows[:2]
    if {first["system"], second["system"]} & {
        row["system"] for row in having(reader.rows("outputs"), "parser")
    }:
        return
    partial = sum(row["missing"] > 0 for row in rows)
    low, high = (None if second[key] is None else -second[key] for key in ("behind_high", "behind_low"))
    yield Finding(
        sentence(
            "{} beats {} by {:.2f} points of mean {} over {} corpora {}.{}",
            name(first["system"]),
            name(second["system"]),
            -second["behind"],
            metric_name(first["metric"]),
            first["corpora"],
            aside(interval(low, high, "{:.2f}".format), p_clause(second["p_adjusted"], "adjusted p")),
            f" {partial} of the {len(rows)} systems lack some outputs, which count as 0." if partial else "",
        ),
        href="index.html#ranking",
    )


def _mean_changes(reader: Reader) -> Iterator[Finding]:
    changes: dict[tuple[str, str], list[float]] = defaultdict(list)
    for row in reader.rows("encoding_effects"):
        changes[row["parser"], row["encoding"]].append(row["cnc_change"])
    back: dict[tuple[str, str], list[float]] = defaultdict(list)
    for row in reader.rows("encoding_pairs"):
        back[row["parser"], row["encoding"]].append(row["back_change"])
    means = {key: mean for key, values in changes.items() if (mean := mean_of(values))}
    clear = [key for key, mean in means.items() if is_significant(mean.p_value, len(means))]
    for key in sorted(clear, key=lambda each: -abs(means[each].value))[:4]:
        restored = mean_of(back[key])
        yield Finding(
            sentence(
                "The encoding {} changes the CNC of {} on converted gold by {:+.2f} points, as a mean over "
                "{} treebanks {}.{}",
                code(key[1]),
                name(key[0]),
                means[key].value,
                means[key].points,
                _bounds(means[key], 2),
                sentence(
                    " Converted back, its LAS changes by {:+z.2f} {}.", restored.value, _bounds(restored, 2)
                )
                if restored
                else "",
            ),
            href="index.html#encodings",
        )


def _regressions(reader: Reader) -> Iterator[Finding]:
    rows = having(reader.rows("regressions"), "p_value")
    clear = [row for row in rows if is_significant(row["p_value"], len(rows))]
    for row in sorted(clear, key=lambda row: row["p_value"])[:3]:
        yield Finding(
            sentence(
                "With the encoding {}, the change in the CNC of {} {} with the <strong>{}</strong>: "
                "r = {:+.2f} over {} treebanks {}.",
                code(row["encoding"]),
                name(row["parser"]),
                "rises" if row["r"] > 0 else "falls",
                COLUMNS[row["predictor"]].heading,
                row["r"],
                row["points"],
                aside(p_clause(row["p_value"] * len(rows), f"adjusted for {len(rows)} regressions, p")),
            ),
            href="index.html#measures",
        )


def _bounds(mean: Mean, decimals: int, *more: str) -> Markup:
    return aside(interval(mean.low, mean.high, f"{{:z.{decimals}f}}".format), *more)
