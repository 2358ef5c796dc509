import csv
import unicodedata

import pandas as pd
import pytest

from lingblame.formats.unimorph import as_feats, part_of_speech
from lingblame.stats.clusters import Clusters
from lingblame.support.errors import LingblameError
from lingblame.tasks.inflection import TASK
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.scoring import evaluate, judge, kinds, notes, read_gold, score, totals

GOLD = "ev\tevler\tN;NOM;PL\nev\tevde\tN;LOC;SG\ngörmek\tgördü mü\tV;PST;3;SG\nNaN\t_\tN;NOM;SG\n"
ROWS = [line.split("\t") for line in GOLD.splitlines()]
TABLE = pd.DataFrame(ROWS, columns=["lemma", "form", "tags"])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("evler", "evlar", {0: "wrong affix"}),
        ("evler", "avler", {0: "wrong stem"}),
        ("evler", "ev", {0: "lemma copied"}),
        ("evler", "evde", {0: "form of other tags"}),
        ("evler", "", {0: "no form"}),
        ("gördü mü", "gördümü", {2: "spaces"}),
        ("gördü mü", "gordu mu", {2: "diacritics or capitals"}),
    ],
)
def test_kinds_of_error(old, new, expected):
    result = judge("inflection", GOLD, GOLD.replace(old, new))
    assert kinds(result) == expected
    assert TASK.summary(result)["accuracy"] == 75
    assert ("cost 25.00 points" in notes(result, undermining=True)) == (expected.get(2) == "spaces")


def test_a_form_of_other_tags_says_which():
    predicted = judge("inflection", GOLD, GOLD.replace("evler", "evde").replace("gördü", "x")).predicted
    assert predicted["feats"][:3].tolist() == ["Case=LOC|Number=SG", "Case=LOC|Number=SG", None]


@pytest.mark.parametrize(
    ("tags", "upos", "feats"),
    [
        ("N;PL;IN+ABL;PSS1S", "NOUN", "Case=IN+ABL|Number=PL|Poss=PSS1S"),
        ("V.PTCP;PST;LGSPEC01;XYZ", "VERB", "LGSPEC=LGSPEC01|Other=XYZ|Tense=PST|VerbForm=V.PTCP"),
        (
            "V;PRS;NOM(3,SG);ACC(1,PL)",
            "VERB",
            "Number[acc]=PL|Number[nom]=SG|Person[acc]=1|Person[nom]=3|Tense=PRS",
        ),
        ("N;GEN(PL;PSS(1,SG))", "NOUN", "Case=GEN|Number=PL|Number[pss]=SG|Person[pss]=1"),
        ("N;SG;PRS;NOM(1,PL)", "NOUN", "Number=SG|Number[nom]=PL|Person[nom]=1|Tense=PRS"),
        ("PRO;NOM(1,PL)", "PRON", "Case=NOM|Number=PL|Person=1"),
        ("ADJ", "ADJ", "_"),
    ],
)
def test_unimorph_tags_become_features(tags, upos, feats):
    assert (part_of_speech(tags), as_feats(tags)) == (upos, feats)


LAYOUTS = {
    "tags second": "".join(f"{lemma}\t{tags}\t{form}\n" for lemma, form, tags in ROWS),
    "another order": "".join(reversed(GOLD.splitlines(keepends=True))).replace("NOM;PL", "PL;NOM"),
    "CRLF and blank lines": GOLD.replace("\n", "\r\n\r\n"),
    "spreadsheet": GOLD.replace("\n", " \t\t\n"),
    "header": "Lemma\tInflected\tMSD\n" + GOLD,
    "header in another order": TABLE[["form", "tags", "lemma"]].to_csv(
        sep="\t", index=False, header=["Form", "MSD", "Lemma"]
    ),
    "all in quotes": TABLE.to_csv(sep="\t", index=False, header=False, quoting=csv.QUOTE_ALL),
    "frequencies": GOLD.replace("\n", "\t12\n"),
    "table": TABLE[["tags", "form", "lemma"]].to_csv(index=False),
    "frame": TABLE,
    "decomposed": unicodedata.normalize("NFD", GOLD),
}


def test_gold_beside_a_prediction_is_never_the_output():
    guesses = ["evlar", *TABLE["form"][1:]]
    assert score("inflection", GOLD, TABLE.assign(Prediction=guesses))["accuracy"] == 75
    with pytest.raises(LingblameError, match=r"column form, .*\(lstm\); call .* prediction"):
        score("inflection", GOLD, TABLE.assign(lstm=guesses))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_score(layout):
    assert score("inflection", GOLD, LAYOUTS[layout])["accuracy"] == 100
    assert score("inflection", LAYOUTS[layout], GOLD.replace("evler", "x"))["accuracy"] == 75


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("", "line 1: the file holds no item"),
        (GOLD.replace("\t", " "), "line 1: .* separated by tabs, but found no tab in"),
        (GOLD.replace("\tN;LOC;SG", ""), r"line 2: .* but found 'ev\\tevde'.*--lenient"),
        ("a\tb\tc\n", "line 1: neither the second nor the third column holds UniMorph tags"),
        (
            GOLD.replace("LOC", "DAT"),
            r"lacks 1 of gold's items, first 'ev' with N;LOC;SG \(gold, line 2\).*--lenient",
        ),
        (GOLD.replace("LOC;SG", "LOC;SG\tevde"), "line 2: two columns seem to hold forms"),
        (GOLD.replace("gördü mü", "gördü\tmü"), "line 3: has 4 columns, and no tags in the second or third"),
        (GOLD + "el\teller\tN;NOM;PL\n", "has 1 of its own that gold lacks, first 'el'"),
        ("el\teller\tN;NOM;PL\n", "has none of gold's pairs"),
    ],
)
def test_bad_outputs_are_refused(system, message):
    with pytest.raises(LingblameError, match=f"system.*{message}"):
        judge("inflection", GOLD, system)


def test_an_output_without_forms_is_scored_with_a_warning():
    result = judge("inflection", GOLD, TABLE.assign(form="").to_csv(sep="\t", index=False, header=False))
    assert "has no form at all" in notes(result, undermining=True)


def test_the_forms_of_a_lemma_are_resampled_together():
    assert Clusters(read_gold("inflection", GOLD)).document.tolist() == [0, 0, 1, 2]


def test_gold_needs_its_forms():
    with pytest.raises(LingblameError, match="gold, line 2: the form is empty"):
        read_gold("inflection", GOLD.replace("evde", ""))


def test_lenient_counts_skipped_items_as_wrong():
    result = judge("inflection", GOLD, "```\n" + GOLD.replace("\tN;LOC;SG", "") + "```\n", lenient=True)
    assert (kinds(result), totals(result, "accuracy")) == ({1: "skipped"}, (3, 4, 4))
    assert result.items.forced_by.tolist() == ["", "output_faults", "", ""]


def test_training_data_tell_unseen_lemmas_and_tag_sets():
    train = "ev\tevi\tN;ACC;SG\nel\teller\tN;PL;NOM\n"
    columns = tabulated(GOLD, {"a": GOLD}, "inflection", train=train).corpus.outputs["a"].columns
    assert columns["lemma_in_train"].values.tolist() == ["seen", "seen", "unseen", "unseen"]
    assert columns["tags_in_train"].values.tolist() == ["seen", "unseen", "unseen", "unseen"]


@pytest.mark.parametrize("language", ["heb", "hun", "kat", "tur"])
def test_published_figures(language):
    """The organisers compare in NFC too, which moves one Hebrew output."""
    rows = pd.read_csv(mirror_path("inflection/expected.tsv"), sep="\t").query("language == @language")
    gold = read_gold("inflection", mirror_path(f"inflection/{language}/gold.tsv.xz"))
    assert len(rows) == 4
    for row in rows.itertuples():
        result = evaluate("inflection", gold, mirror_path(f"inflection/{language}/{row.system}.tsv.xz"))
        assert round(TASK.summary(result)["accuracy"], 2) == row.published
