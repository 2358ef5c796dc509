"""The tasks mqm and esa."""

import csv
import io
import json
import lzma
import tarfile

import pandas as pd
import pytest

from lingblame.support.errors import LingblameError
from lingblame.tasks import esa, mqm
from support.mirror import mirror_path
from support.texts import judge, judge_all, notes, survivors

RATINGS = """\
system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\tcomment
A\td\t1\tr1\tA "big" house.\tEin "<v>gross</v>es" Haus.\tFluency/Spelling\tMinor\t
B\td\t1\tr1\tA <v>"big"</v> house.\tEin Haus.\tAccuracy/Omission\tMajor\t
A\td\t1\tr1\tA "big" house.\tEin <v>"grosses" Haus</v>.\tStyle/Awkward\tMajor\twhy
A\td\t2\tr1\tNaN\tNaN <v>!\tFluency/Punctuation\tMinor\t
B\td\t2\tr1\tNaN\tNaN\tNo-error\tNo-error\t
"""


def marks(gold, result, column="kind"):
    return list(zip(gold.form[result.items.wrong], gold.marks[column][result.items.wrong], strict=True))


def rated(*rows):
    header = "system\tseg_id\trater\ttarget\tcategory\tseverity\n"
    gold, results = judge_all(
        "mqm", header + "".join("A\t1\t" + row.replace("|", "\t") + "\n" for row in rows), {}
    )
    return gold, results["A"], mqm.TASK.summary(results["A"])["mqm"]


@pytest.mark.parametrize(
    "ratings",
    [
        RATINGS,
        RATINGS.replace("\t\n", "\r\n") + "\n\n",
        RATINGS.replace("seg_id", "globalSegId").replace("comment", "metadata\t# Documentation: a page"),
        pd.read_csv(io.StringIO(RATINGS), sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False),
    ],
)
def test_mqm_keeps_category_severity_source_and_span(ratings):
    gold, results = judge_all("mqm", ratings, {})
    assert {name: mqm.TASK.summary(each)["mqm"] for name, each in results.items()} == {"A": 3.05, "B": 2.5}
    awkward = [(form, "Style/Awkward (major)") for form in ('"', "grosses", '"', "Haus")]
    assert marks(gold, results["A"]) == [*awkward, ("!", "Fluency/Punctuation (minor)")]
    assert marks(gold, results["A"], "span")[0][1] == '"grosses" Haus'
    assert gold.metadata["source"].tolist() == ['A "big" house.', "NaN"] * 2
    other = results["B"]
    assert gold.form[other.items.labelled].tolist() == ["Ein", "Haus", ".", "NaN"]
    assert (other.items.wrong.sum(), other.items.extra["omission"].tolist()) == (0, [0, 0, 1, 0])
    assert gold.marks["omitted"][other.items.labelled].tolist() == ['"big"'] * 3 + [None]


@pytest.mark.parametrize(
    ("rows", "penalty", "wrong", "outside"),
    [
        (["r1|a <v>b</v>|Other|major", "r2|a b|No-error|No-error"], 2.5, ["b"], 0),
        (["r1|a b|Non-translation!|Major"], 25, ["a", "b"], 0),
        (["r1|a<v> </v>b|Fluency/Punctuation|Major"], 5, [], 1),
        (["r1|<v>a</v> b|Other|Neutral", "r1|a <v>b</v>|Source issue|Major"], 0, [], 0),
        (["r1|<v>a</v> b <v>c</v>|Other|Critical"], 5, ["a", "c"], 0),
        (["r1|a b c|No-error|No-error", "r2|  a  <v>b </v>c|Other|Minor"], 0.5, ["b"], 0),
    ],
)
def test_mqm_penalties(rows, penalty, wrong, outside):
    gold, result, score = rated(*rows)
    assert (score, gold.form[result.items.wrong].tolist()) == (penalty, wrong)
    assert sum(errors.sum() for errors in result.items.extra.values()) == outside


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (RATINGS.replace("Major", "Awful"), "ref, line 3: the severity 'Awful' is none of"),
        (RATINGS.replace("target", "text"), "has no column target"),
        (RATINGS + "A\td\t3", "ref, line 7: has 3 cells"),
        (RATINGS.replace("B\td\t2", "\td\t2"), "column system, line 6"),
        ("", "is empty"),
    ],
)
def test_mqm_refusals(ratings, message):
    with pytest.raises(LingblameError, match=message):
        judge_all("mqm", ratings, {})


def test_mqm_takes_no_system():
    with pytest.raises(LingblameError, match="takes no system"):
        judge("mqm", RATINGS, "a")


def test_systems_are_compared_on_the_segments_that_all_have():
    ratings = RATINGS.rsplit("B", 1)[0]
    for segments, penalty, warning in (
        ("shared", 6, "On all its 2, as with the option segments=all, its MQM penalty is 3.05"),
        ("all", 3.05, "B is rated on 1 of the 2 segments"),
    ):
        _, results = judge_all("mqm", ratings, {}, segments=segments)
        assert [mqm.TASK.summary(each)["mqm"] for each in results.values()] == [penalty, 5]
        (text,) = [note.text for each in results.values() for note in each.notes if note.undermines]
        assert warning in text
        assert mqm.TASK.summary(results["A"]).get("mqm_all") == (3.05 if segments == "shared" else None)
    with pytest.raises(LingblameError, match="no segment is rated for all 2 systems"):
        judge_all("mqm", ratings.replace("B\td\t1", "B\td\t3"), {})


MAROT = """\
A\td\t1\t0\tr1\tone\t<v>eins</v>\tOther\tMajor\t{}
A\td\t1\t0\t\tone\teins\t\t\t{"segment": {"metrics": {"chrF": 50}}}
A\td\t2\t0\tr1\ttwo\tzwei\tno_error\tNo Error
"""


@pytest.mark.parametrize(
    "header", ["", "system doc docSegId globalSegId rater source target category severity metadata\n"]
)
def test_marots_files(header, tmp_path):
    (tmp_path / "a.tsv").write_text(header.replace(" ", "\t") + MAROT)
    with tarfile.open(tmp_path / "a.tsv.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "a.tsv", "a.tsv")
    for name in ("a.tsv", "a.tsv.tar.gz"):
        gold, results = judge_all("mqm", (name, tmp_path / name), {})
        assert mqm.TASK.summary(results["A"])["mqm"] == 2.5
        assert gold.line.tolist() == [1 + bool(header), 3 + bool(header)]


def test_two_translations_under_one_id_are_refused():
    with pytest.raises(LingblameError, match="line 3: is another translation than line 1"):
        judge_all("mqm", MAROT.replace("d\t2", "d\t1"), {})


def test_published_mqm():
    gold, results = judge_all("mqm", mirror_path("mt/mqm-ted-ende/mqm_ted_ende.tsv.xz"), {})
    table = pd.read_csv(mirror_path("mt/expected-mqm.tsv"), sep="\t")
    found = {name: mqm.TASK.summary(each) for name, each in results.items()}
    assert {name: (each["segments"], round(each["mqm"], 4)) for name, each in found.items()} == {
        row.system: (row.segments, row.recomputed) for row in table.itertuples()
    }
    assert sum(each["omissions"] for each in found.values()) == 14
    with lzma.open(mirror_path("mt/mqm-ted-ende/avg_seg_scores.tsv.xz"), "rt") as file:
        published = {(system, segment): score for system, score, segment in map(str.split, file)}
    keys = zip(gold.written_by, gold.metadata["segment"], strict=True)
    own = [
        (-float(published[key]), score)
        for key, score in zip(keys, gold.scores, strict=True)
        if key in published
    ]
    assert len(own) > 6000
    assert [score for _, score in own] == pytest.approx([score for score, _ in own])


def row(
    line, score, *spans, annotator="j1", system="mine", kind="TGT", document="d", pair=("eng", "ces"), time=1
):
    keys = ("start_i", "end_i", "severity")
    marked = json.dumps([dict(zip(keys, span, strict=True)) for span in spans])
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerow(
        [annotator, system, line, kind, *pair, score, document, False, marked, 0, time]
    )
    return file.getvalue()


TEXT = "CANARY GUID 1\nab cd ef\nnot rated\n🙌🙌🙌 x yz\n"
SCORES = "".join(
    [
        row(1, 80, (3, 4, "minor"), (4, 6, "major"), time=9),
        row(1, 10, (0, 1, "major"), time=2),
        row(3, 50, (7, 7, "minor"), ("missing", "missing", "major")),
        row(2, 0, kind="BAD", document="d#bad"),
        row(2, 0, document="d#dup"),
        row(2, 0, document="d#incomplete"),
        row(1000001, 0, system="ende-tutorial1"),
        row(1, 0, system="other"),
    ]
)


@pytest.mark.parametrize(
    ("ratings", "text", "options"),
    [
        (SCORES, TEXT, {}),
        (SCORES.replace("\n", ",,\n"), TEXT, {}),
        ("a,b,c,d,e,f,g,h,i,j,k,l\n\n" + SCORES.replace("\n", "\r\n"), TEXT, {}),
        (SCORES, TEXT.partition("\n")[2], {"line_offset": -1}),
        (SCORES + row(1, 0, pair=("eng", "hin")), TEXT, {"pair": "eng-ces"}),
        (SCORES.splitlines(), TEXT, {}),
        (SCORES.replace("mine", "GPT-4"), ("out/en-cs.GPT-4.txt.xz", TEXT), {}),
        (pd.read_csv(io.StringIO(SCORES), header=None), pd.DataFrame({"text": TEXT.splitlines()}), {}),
    ],
)
def test_esa_follows_the_organisers_rules(ratings, text, options):
    """Offsets count UTF-16 units, and include their end."""
    gold, result = judge("esa", ratings, text, **options)
    assert marks(gold, result) == [("cd", "major"), ("ef", "major"), ("x", "minor")]
    summary = esa.TASK.summary(result)
    assert (summary["esa"], summary["segments"], summary["omissions"]) == (65, 2, 1)
    assert "fillers and checks on the annotator are left out (4)" in notes(result)


def test_esa_refuses_texts_whose_ids_are_out_of_order():
    with pytest.raises(LingblameError, match="column id, row 1: 0 is out of order"):
        judge("esa", row(0, 90), pd.DataFrame({"id": [1, 0], "text": ["a", "b"]}))


def test_esa_averages_annotators_and_keeps_an_empty_translation():
    ratings = (
        row(0, 90, (0, 0, "minor")) + row(0, 70, annotator="j2") + row(1, 0, ("missing", "missing", "major"))
    )
    gold, result = judge("esa", ratings, "a b\n\n")
    assert (esa.TASK.summary(result)["esa"], marks(gold, result)) == (40, [("a", "minor")])
    assert result.items.extra["omission"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (SCORES + row(1, 0, pair=("eng", "hin")), "option pair; it holds eng-ces, eng-hin"),
        (SCORES.replace("mine", "yours"), "rates no system named mine; name hyp as one of other, yours"),
        (row(4, 50), "ref, line 1: rates line 4, counted from 0, but hyp has 4 lines"),
        (row(1, 50, *[(20, 30, "minor")] * 3), "3 of 3 spans pass the end .* line_offset"),
        (row(1, 101), "line 1: the score 101 is not between"),
        (row(1, "high"), "line 1: the score 'high' is no number"),
        (row(1, 50, (3, 1, "minor")), "line 1: the spans .* are no JSON list"),
        (row(1, 50) + "a,b\n", "line 2: has 2 fields"),
        ("", "holds no rating"),
    ],
)
def test_esa_refusals(ratings, message):
    with pytest.raises(LingblameError, match=message):
        judge("esa", ratings, TEXT)


@pytest.mark.parametrize(("pair", "omissions"), [("en-cs", 196), ("en-hi", 282)])
def test_esa_of_wmt24(pair, omissions):
    table = pd.read_csv(mirror_path("mt/expected-wmt24.tsv"), sep="\t").query("pair == @pair")
    folder = mirror_path(f"mt/wmt24-{pair}")
    outputs = {system: folder / f"systems/{system}.txt.xz" for system in table.system}
    _, results = judge_all("esa", folder / "esa.csv.xz", outputs)
    found = {name: esa.TASK.summary(each) for name, each in results.items()}
    assert {name: (each["segments"], round(each["esa"], 2)) for name, each in found.items()} == {
        row.system: (row.segments, row.esa_micro) for row in table.itertuples()
    }
    assert sum(each["omissions"] for each in found.values()) == omissions
    assert not any("pass the end" in notes(each) for each in results.values())


def test_damaged_ratings_are_read_or_refused():
    assert 0 < survivors(lambda ratings: judge_all("mqm", ratings, {}), RATINGS) < 200
    assert 0 < survivors(lambda ratings, text: judge("esa", ratings, text), SCORES, TEXT, rounds=400) < 400
