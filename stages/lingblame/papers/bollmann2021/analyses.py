"""The paper's question across languages: where morphology costs points, and the correlations of section 5."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from lingblame.analysis.budget.lines import DEFINITION
from lingblame.analysis.context import StudyView
from lingblame.core.findings import findings_table
from lingblame.papers.bollmann2021.findings import COSTS, NO_FEATS, PARTS, UNCLEAR, TaskFigures, findings
from lingblame.papers.statistics import Row, regress
from lingblame.stats.comparison import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.tables import Tables, merge_tables

# By ISO 639-3 code. Indo-European is split into its branches, as it holds most treebanks.
_MEMBERS = {
    "Albanian": "aln als sqi",
    "Armenian": "hye hyw xcl",
    "Baltic": "lav lit ltg lvs",
    "Celtic": "bre cor cym gla gle glv sga",
    "Germanic": "afr ang bar dan deu eng fao fry got gsw isl ltz nds nld nno nob non nor sco swe yid",
    "Greek": "cpg ell grc",
    "Indo-Aryan": "asm ben bho guj hin mag mai mar nep ori pan san sin snd urd xnr",
    "Iranian": "ckb fas kmr kur oss pes pus sdh tgk",
    "Latin and Romance": "arg ast cat fra frm fro glg ita lat lij nap oci por roh ron scn spa srd",
    "Slavic": "bel bos bul ces chu dsb hbs hrv hsb mkd orv pol qpm rus slk slv srp ukr",
    "Afro-Asiatic": "aii ajp akk amh apc ara arb ary arz bej cop egy hau hbo heb mlt orm som tir",
    "Austroasiatic": "khm vie",
    "Austronesian": "ceb fil ind jav mlg mri msa sun tgl zsm",
    "Dravidian": "kan mal tam tel",
    "Japonic": "jpn",
    "Kartvelian": "kat xmf",
    "Mongolic": "bua bxr khk mon",
    "Niger-Congo": "aka ewe ibo kin lin lug nya sna swa swh tsn wol xho yor zul",
    "Sino-Tibetan": "bod cmn lzh mya wuu yue zho",
    "Tai-Kadai": "lao tha",
    "Tupian": "aqz arr eme grn gub gun mpu myu tpn urb yrl",
    "Turkic": "aze azj bak chv kaz kir ota otk sah tat tuk tur uig uzb uzn",
    "Uralic": "est fin hun koi kpv krl mdf mhr myv olo sme sms udm vep",
}
_FAMILY = {code: family for family, codes in _MEMBERS.items() for code in codes.split()}

PART_COSTS = [f"{part}_points{fit}" for fit in ("", "_with_indirect") for part in PARTS]
_Z = float(ndtri(1 - ALPHA / 2))
_PAPERS_PAIRS = (("error_rate", "f1_full"), ("error_rate", "delta_f1"), ("mfe", "delta_f1"))

_OUTPUTS = """
SELECT task, corpora.language, error_rate, f1_full, delta_f1, corrected_gain, mfe, annotated_mfe
FROM morphology_gain JOIN corpora USING (task, corpus)
WHERE encoding = 'orig' AND NOT is_continuous ORDER BY corpus, system
"""
_LANGUAGES = """
WITH forms AS (SELECT corpus, count(*) AS nouns FROM tokens WHERE upos = 'NOUN' GROUP BY corpus, feats),
shares AS (SELECT corpus, max(nouns) / sum(nouns) AS share FROM forms GROUP BY corpus)
SELECT task, min(task_title) AS task_title, language, min(language_name) AS language_name,
    min(CASE WHEN loss_unit = 'points' AND contains(loss_title, headline_title)
        THEN 'points of ' || headline_title ELSE loss_unit END) AS loss_unit,
    CASE WHEN bool_or(is_continuous) THEN 0 ELSE 0.1 END::DOUBLE AS least,
    avg(annotated_mfe) AS mfe, avg(share) AS commonest_form_share
FROM corpora JOIN systems USING (corpus) LEFT JOIN shares USING (corpus)
WHERE encoding = 'orig' AND language <> 'und'
GROUP BY task, language
QUALIFY count(*) OVER (PARTITION BY task) > 1
ORDER BY task, language
"""
# The standard error of a mean is at most the mean of the standard errors, however the outputs correlate.
# A language with weaker systems would seem harder, so only those that all corpora have count, if any.
_CORPORA = """
WITH parts AS (
    PIVOT budget_levels ON part IN ('values', 'sparsity', 'syncretism')
    USING max(part_points) AS points, max(part_points_with_indirect) AS points_with_indirect,
        max(part_low_with_indirect) AS low_with_indirect, max(part_high_with_indirect) AS high_with_indirect
    GROUP BY corpus, system, cause
), lines AS (
    SELECT *, count(*) OVER (PARTITION BY system) = count(DISTINCT corpus) OVER () AS is_shared
    FROM budget JOIN systems USING (corpus, system) LEFT JOIN parts USING (corpus, system, cause)
    WHERE task = ? AND cause = 'morphology' AND kind = 'estimated' AND encoding = 'orig' AND low IS NOT NULL
        AND runs IS NULL AND corpus IN (SELECT corpus FROM corpora WHERE annotated_mfe IS NOT NULL)
)
SELECT language, count(*) AS outputs, avg(COLUMNS('points|^(values_)?(low|high)'))
FROM lines WHERE is_shared = (SELECT max(is_shared) FROM lines)
GROUP BY language, corpus
ORDER BY language, corpus
"""


def analyse(study: StudyView) -> Tables:
    languages = study.query(_LANGUAGES)
    # A language that is not listed, such as an isolate or a creole, is a family of its own.
    languages["family"] = languages["language"].map(_FAMILY).fillna(languages["language_name"])
    of_tasks = (_of_task(study, str(task), each) for task, each in languages.groupby("task"))
    return merge_tables([{"correlations": list(_correlations(study.query(_OUTPUTS)))}, *of_tasks])


OF_CORPUS, OF_STUDY = (), (analyse,)


def _correlations(outputs: pd.DataFrame) -> Iterator[Row]:
    """Those of Bollmann and Søgaard (2021), sections 5.1 and 5.2, and that of the corrected gain."""
    if outputs["task"].nunique() > 1:
        yield from (_correlation("all", "system", outputs, *pair) for pair in _PAPERS_PAIRS)
    for task, own in outputs.groupby("task"):
        yield from (_correlation(str(task), "system", own, *pair) for pair in _PAPERS_PAIRS)
        languages = own.drop(columns="task").groupby("language").mean()
        for pair in (*_PAPERS_PAIRS, ("annotated_mfe", "corrected_gain")):
            yield _correlation(str(task), "language", languages, *pair)


def _correlation(task: str, unit: str, points: pd.DataFrame, x: str, y: str) -> Row:
    fit = regress(points[x], points[y])
    figures = {"n": fit["n"], "r": fit["r"], "p": fit["p"] if unit == "language" else None}
    return {"task": task, "x": x, "y": y, "unit": unit, **figures, "reason": fit["reason"]}


def _of_task(study: StudyView, task: str, languages: pd.DataFrame) -> Tables:
    about = ["task_title", "loss_unit", "least"]
    title, unit, least = languages[about].iloc[0]
    costs = morphology_costs(
        languages.drop(columns=about).set_index("language"), study.query(_CORPORA, [task]), least
    )
    points = costs.rename(columns={"mfe": "annotated_mfe"})
    return {
        "morphology_by_language": costs.reset_index(),
        "correlations": [
            _correlation(task, "language", points, "annotated_mfe", cost)
            for cost in ("points", "points_with_indirect", *PART_COSTS)
        ],
        **findings_table(findings(study, TaskFigures(task, title, unit, costs))),
    }


def morphology_costs(languages: pd.DataFrame, corpora: pd.DataFrame, least: float) -> pd.DataFrame:
    """Add to each language the mean of its corpora, which are independent samples and count alike.

    As in the budget, a cost is clear if its interval lies above `least`.
    """
    groups = corpora.groupby("language")
    costs = languages.assign(corpora=groups.size(), outputs=groups["outputs"].sum())
    costs[["corpora", "outputs"]] = costs[["corpora", "outputs"]].fillna(0).astype(int)
    costs = costs.join(groups[PART_COSTS].mean())
    for part, fit in (("", ""), ("", "_with_indirect"), ("values_", "_with_indirect")):
        points, low, high = (f"{part}{key}{fit}" for key in ("points", "low", "high"))
        below, above = (
            ((corpora[end] - corpora[points]) ** 2).groupby(corpora["language"]).sum() ** 0.5 / groups.size()
            for end in (low, high)
        )
        costs[points] = mean = groups[points].mean()
        costs[low], costs[high] = mean - below, mean + above
        if not part:
            costs[f"p_value{fit}"] = _adjusted(2 * ndtr(-_Z * mean / ((below + above) / 2).clip(lower=1e-9)))
    is_clear = costs["low_with_indirect"] > least
    verdict = np.select([costs["mfe"].isna(), is_clear], [NO_FEATS, COSTS], UNCLEAR)
    return costs.assign(verdict=verdict, definition=DEFINITION)


def _adjusted(p_values: "pd.Series[float]") -> "pd.Series[float]":
    known = p_values.dropna()
    return pd.Series(holm(np.asarray(known, np.float64)), known.index)
