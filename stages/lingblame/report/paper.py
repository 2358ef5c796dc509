"""What a paper needs and no page shows: systems side by side, and a paragraph on the methods."""

import json
from collections.abc import Iterator

from lingblame.report import latex
from lingblame.report.document import Column, Table
from lingblame.report.pages import is_named
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.terms import Terms, old_definition
from lingblame.support.wording import counted, listed, visible

_MOST_SYSTEMS, _MOST_METRICS, _MOST_NAMED = 4, 3, 6
_UNREMARKABLE = (("lenient", False), ("long_form", False))
_TEST = ("difference", "low", "high", "p_adjusted")


def tables(reader: Reader, corpus: str, system: str | None) -> list[Table]:
    systems, terms = _systems(reader, corpus), Terms(reader, corpus)
    if not systems:
        return []
    best = systems[0]["system"]
    # One that was asked for stands beside the best, or beside the second if it is the best.
    chosen = [row["system"] for row in systems[:_MOST_SYSTEMS]]
    if system is not None:
        chosen = chosen[:2] if system == best else [best, system]
    own = [_causes(reader, corpus, chosen, len(systems), terms), _hypotheses(reader, corpus, chosen, terms)]
    return [_scores(reader, systems, terms), *(table for table in own if table.rows)]


def _systems(reader: Reader, corpus: str) -> list[Row]:
    """The best first. An output in another encoding is scored against other gold, so it is none of them."""
    return [row for row in reader.rows("outputs", corpus) if row["encoding"] == "orig" and not row["is_run"]]


def _scores(reader: Reader, systems: list[Row], terms: Terms) -> Table:
    """The headline with its test; for a lone system, with other scores that `dvc metrics diff` shows."""
    rows, titles = [], {"score": systems[0]["metric"]}
    for output in systems:
        tests = where(reader.rows("standings", output["corpus"]), system=output["system"])
        rows.append(output | dict.fromkeys(_TEST) | {key: each[key] for each in tests for key in _TEST})
        rows[-1]["runs"] = output["runs"] or (1 if having(systems, "runs") else None)
        for score in where(reader.of("scores", output), is_tracked=True):
            if score["title"] != output["metric"]:
                titles[key := f"score {score['metric']}"] = score["title"]
                rows[-1] |= {key: score["value"], f"{key}_low": score["low"], f"{key}_high": score["high"]}
    columns = [Column(key, title, terms.number) for key, title in titles.items()]
    caption = ""
    if having(rows, "difference"):
        caption = "Each system is tested against the best, with p adjusted for all pairs."
        columns[1:] = [Column("difference", "", terms.signed, interval=True), Column("p_adjusted", "p")]
    return Table("systems", "Scores", caption, ["system", "runs", *columns[:_MOST_METRICS]], rows)


def _hypotheses(reader: Reader, corpus: str, chosen: list[str], terms: Terms) -> Table:
    return Table(
        "hypotheses-by-system",
        "Hypotheses",
        "Each cost is adjusted for the other causes, and each p for the system's other hypotheses.",
        [Column("name", "Hypothesis"), "system", terms.points(interval=True), "p_value", "reason"],
        [row for row in reader.rows("hypotheses", corpus) if row["system"] in chosen],
    )


def _causes(reader: Reader, corpus: str, chosen: list[str], of: int, terms: Terms) -> Table:
    budgets = {f"system {place}": reader.rows("budget", corpus, name) for place, name in enumerate(chosen)}
    headings = dict(zip(budgets, chosen, strict=True))
    caption = f"Each column divides the loss ({terms.scale.loss}) among its causes, in {terms.scale.unit}."
    if gap := chosen[1:] and where(reader.rows("gaps", corpus, chosen[1]), other=chosen[0]):
        budgets["gap"], headings["gap"] = gap, "Gap"
        caption += (
            f" The gap is what {chosen[1]} loses beyond {chosen[0]}. Its lines come from a model of "
            f"the {terms.scale.items} on which the two disagree, and are not the differences of the columns."
        )
    caption += f" These are {len(chosen)} of {of} systems." * (len(chosen) < of)
    rows: dict[str, Row] = {}
    total: Row = {"title": "Total"}
    empty = {f"{key}_{end}": None for key in budgets for end in ("low", "high")}
    for key, lines in budgets.items():
        for line in lines:
            row = rows.setdefault(line["cause"], {"title": line["title"], "kind": line["kind"]} | empty)
            row |= {key: line["points"], f"{key}_low": line["low"], f"{key}_high": line["high"]}
            total[key] = line["total"]
    ordered = sorted(rows.values(), key=lambda row: row["kind"] not in ("counted", "estimated"))
    columns = [Column(key, title, lambda points: terms.number(points, 1)) for key, title in headings.items()]
    caption += old_definition([line for lines in budgets.values() for line in lines])
    shown = [*ordered, total] if rows else []
    return Table("causes", "Cost of each cause", caption, [Column("title", "Cause"), *columns], shown)


def methods(reader: Reader, corpus: str | None) -> str:
    """A paragraph of LaTeX on what was done in this run. It cites with natbib, as ACL's style does."""
    corpora = [reader.corpora[corpus]] if corpus else list(reader.corpora.values())
    sentences = [*_setting(reader, corpora), *_budget(reader, corpora)]
    sentences += [sentence for paper in reader.papers for sentence in paper.methods(reader)]
    return latex.document("\\begin{sloppypar}\n" + "\n".join(sentences) + "\n\\end{sloppypar}")


def _setting(reader: Reader, corpora: list[Row]) -> Iterator[str]:
    outputs = [row for about in corpora for row in _systems(reader, about["corpus"])]
    names = list(grouped(outputs, "system"))
    about, (release,) = corpora[0], where(reader.rows("versions"), package="lingblame")
    text = f"{len(corpora)} test sets in {counted(len(grouped(corpora, 'language')), 'language')}"
    if len(corpora) == 1:
        text = f"a test set of {counted(about['sentences'], about['sentence_title'])}"
        text += f" ({about['corpus']})" * is_named(reader, about["corpus"])
    who = listed(names) if 0 < len(names) <= _MOST_NAMED else counted(len(names), "system")
    yield _text(f"We analysed {who} on {text} with lingblame {release['version']}") + r"~\citep{lingblame}."
    for task in grouped(corpora, "task").values():
        options = {option for each in task for option in _options(each)}
        settings = f", with the options {listed(sorted(options))}" * bool(options)
        yield _text(f"For {task[0]['task_title']}, we report {task[0]['metric']}{settings}.")
    if any((each["frequency_source"] or "").startswith("wordfreq") for each in corpora):
        yield (
            r"Word frequencies are from wordfreq~\citep{speer-2022-wordfreq}, whose data (CC BY-SA 4.0) "
            "include the freely available SUBTLEX lists of Marc Brysbaert and others."
        )
    elif len(corpora) == 1 and about["frequency_source"]:
        yield _text(f"Word frequencies are counted in {reader.shareable(about['frequency_source'])}.")
    if all(where(reader.rows("sources", each["corpus"]), role="train") for each in corpora):
        yield "What is rare or unseen in training is judged by the systems' training data."
    if runs := sorted({row["runs"] for row in having(outputs, "runs")}):
        counts = " to ".join(map(str, dict.fromkeys([runs[0], runs[-1]])))
        yield f"A system with several runs is the mean of {counts}, whose spread widens its intervals."
    units = listed(sorted({f"{_unit(each)}s" for each in having(corpora, "unit")}))
    if not any(old_definition(reader.rows("budget", each["corpus"])) for each in corpora[:1]) and units:
        yield _text(f"The 95% intervals of scores are cluster-robust over {units}") + (
            r", with the small-sample degrees of freedom of \citet{bell-mccaffrey-2002-bias}."
        )
    if len(grouped(outputs, "system")) > 1:
        yield (
            "Differences between systems are tested by paired approximate randomisation, or with few "
            "documents or several runs by Student's $t$, and $p$-values are adjusted for all pairs."
        )


def _unit(about: Row) -> str:
    return str(about["sentence_title"] if about["unit"] == "sentence" else about["unit"])


def _options(about: Row) -> Iterator[str]:
    for key, value in json.loads(about["options"] or "{}").items():
        is_idle = key in (about["unused_options"] or "").split() or (key, value) in _UNREMARKABLE
        if not is_idle and value not in (None, "", "auto", [], {}):
            yield f"{key}=" + json.dumps(value, ensure_ascii=False).replace('"', "")


def _budget(reader: Reader, corpora: list[Row]) -> Iterator[str]:
    lines = [row for about in corpora for row in reader.rows("budget", about["corpus"])]
    if old := old_definition(lines):
        yield old.strip()
        return
    causes = {kind: listed(list(grouped(rows, "title"))) for kind, rows in grouped(lines, "kind").items()}
    if "counted" in causes:
        yield _text(f"The losses from {causes['counted']} are counted.")
    if "estimated" in causes:
        model = listed(sorted({"linear" if about["is_continuous"] else "logistic" for about in corpora}))
        yield _text(f"The costs of {causes['estimated']} are estimated by one {model} regression, ") + (
            r"which adjusts each for the others, with $p$-values corrected by the method of "
            r"\citet{holm-1979-simple}. The fitted loss is shared among them by Aumann--Shapley values. "
            "These costs are associations, and need not equal the gain of a fix."
        )
    if any(having(reader.rows("gaps", about["corpus"]), "p_value") for about in corpora):
        yield "The gap between two systems is divided by a regression of their difference on the same causes."
    if any(reader.rows("hypotheses", about["corpus"]) for about in corpora):
        yield "Each of our hypotheses is tested as one more term of the regression."
    if any(reader.rows("slices", about["corpus"]) for about in corpora):
        yield (
            r"Weak slices of the data are searched at a false discovery rate of 5\%~"
            r"\citep{benjamini-hochberg-1995-controlling}."
        )
    measured = [row for about in corpora for row in reader.rows("experiments", about["corpus"])]
    if titles := list(grouped(having(where(measured, kind="measured"), "points"), "title")):
        yield _text(
            f"The gains of these changes are measured by running the system again: {'; '.join(titles)}."
        )
    if any(row["name"] != "inflection" for row in having(where(measured, kind="measured"), "coverage")):
        yield (
            "A swap is compared with a placebo, which replaces the same words by others that keep the "
            "property in question. Its gain is not scaled up for the words that could not be swapped."
        )


def _text(text: str) -> str:
    return latex.prose(visible(text))
