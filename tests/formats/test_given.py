"""What people hold in a notebook gives the score of the same data in a file, or a message."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lingblame import LingblameError, analyze
from lingblame.formats.given import as_input, several
from lingblame.tasks.registry import task_named

TOKENS = [["Ann", "Lee", "sings"], ["Oslo", "sleeps"]]
GOLD = [["B-PER", "I-PER", "O"], ["B-LOC", "O"]]
GUESS = [["B-PER", "O", "O"], ["B-LOC", "O"]]
NAMES = ["O", "B-PER", "I-PER", "B-LOC"]


def score(task, gold, system):
    """As `analyze` takes its arguments."""
    kind, (gold,), (system,) = task_named(task), several(gold), several(system)
    options, output = kind.options_from({}), as_input(system, "system", "mine")
    words = kind.read_gold([as_input(gold, "gold")], [output], options)
    return kind.summary(kind.evaluate(words, output, options))[kind.headline]


def records(tags):
    return [{"id": f"s{row}", "tokens": TOKENS[row], "ner_tags": each} for row, each in enumerate(tags)]


def docs(tags):
    spacy = pytest.importorskip("spacy")
    vocab = spacy.vocab.Vocab()
    return [
        spacy.tokens.Doc(
            vocab, words=[words[0], "\n", *words[1:]], ents=[own[0], own[1].replace("B-", "I-"), *own[1:]]
        )
        for words, own in zip(TOKENS, tags, strict=True)
    ]


def numbered(tags):
    return {"tokens": TOKENS, "ner_tags": [[NAMES.index(tag) for tag in each] for each in tags]}


def dataset(tags):
    datasets = pytest.importorskip("datasets")
    kinds = {"tokens": datasets.Value("string"), "ner_tags": datasets.ClassLabel(names=NAMES)}
    features = datasets.Features({name: datasets.Sequence(kind) for name, kind in kinds.items()})
    table = datasets.table.InMemoryTable.from_pydict(numbered(tags), schema=features.arrow_schema)
    return datasets.Dataset(table, fingerprint="test")


class StandIn:
    """As much of a Hugging Face dataset as is read, for where that large package is not installed."""

    __module__ = "datasets.arrow_dataset"

    def __init__(self, tags):
        self.features = {"ner_tags": SimpleNamespace(feature=SimpleNamespace(names=NAMES))}
        self.to_dict = lambda: numbered(tags)


SHAPES = {
    "lists": lambda tags: tags,
    "a generator of tuples": lambda tags: map(tuple, tags),
    "arrays": lambda tags: list(map(np.array, tags)),
    "an array": lambda tags: np.array(tags, dtype=object),
    "a Series": pd.Series,
    "pairs": lambda tags: [list(zip(*each, strict=True)) for each in zip(TOKENS, tags, strict=True)],
    "records": records,
    "columns": lambda tags: {"tokens": TOKENS, "labels": tags},
    "a frame of lists": lambda tags: pd.DataFrame(records(tags)),
    "a frame of words, by index": lambda tags: (
        pd.DataFrame(records(tags)).explode(["tokens", "ner_tags"]).set_index("id").rename_axis("sentence")
    ),
    "Docs": docs,
    "a dataset": dataset,
    "a column of a dataset": lambda tags: dataset(tags)["ner_tags"],
    "a stand-in for a dataset": StandIn,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_score_as_gold_and_as_the_output(shape):
    make = SHAPES[shape]
    pairs = [(make(GOLD), make(GUESS)), (records(GOLD), make(GUESS)), (make(GOLD), GUESS)]
    assert [score("ner", *pair) for pair in pairs] == [50] * 3


def test_a_label_for_each_word_of_gold():
    flat = [tag for each in GUESS for tag in each]
    assert [score("ner", records(GOLD), make(flat)) for make in (list, np.array, pd.Series)] == [50] * 3
    with pytest.raises(LingblameError, match="its index is out of order"):
        score("ner", records(GOLD), pd.Series(flat)[::-1])


def test_labels_without_words_are_paired_by_the_ids_of_an_index():
    assert score("ner", records(GOLD), pd.Series(GUESS, ["s0", "s1"])[::-1]) == 50
    with pytest.raises(LingblameError, match="lacks 1 of the 2 ids, first s1"):
        score("ner", records(GOLD), pd.Series(GUESS, ["s0", "s2"]))


def test_trees_from_docs_and_from_pairs_of_head_and_relation():
    spacy = pytest.importorskip("spacy")
    words, relations = ["Ann", "sings", " ", "Oslo", "sleeps"], ["nsubj", "ROOT", "dep", "nsubj", "ROOT"]
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), words=words, heads=[1, 1, 4, 4, 4], deps=relations)
    guess = [[(2, "nsubj"), (0, "root")], [(2, "obj"), (0, "root")]]
    assert score("udp", doc, guess) == score("udp", list(doc.sents), guess) == 75


@pytest.mark.parametrize("make", [list, tuple, np.array, pd.Series])
def test_each_string_is_a_segment_even_with_a_line_break(make):
    assert score("asr", make(["a b\nc", "d"]), make(["a b c", "x"])) == 25


def test_analyze_takes_lists_of_strings_for_gold_outputs_and_train_and_a_frame_for_the_source():
    gold, source = ["a b c", "d e f"], pd.DataFrame({"text": ["x", "y"]})
    results = analyze(gold, gold, task="translation", train=["a b"], source=source)
    assert results.scores.query("metric == 'chrf'")["value"].tolist() == [100]
    assert results.sql("SELECT source FROM sentences ORDER BY sentence")["source"].tolist() == ["x", "y"]
    assert results.words["seen"].sum() == 2


@pytest.mark.parametrize("make", [pd.Series, lambda texts: pd.DataFrame({"text": texts})])
def test_an_index_in_another_order_is_never_passed_over(make):
    texts = make(["yes", "no", "no", "up"])
    shuffled = texts.iloc[[2, 0, 3, 1]]
    for gold, system in [(texts, shuffled), (shuffled, texts), (["yes", "no", "no", "up"], shuffled)]:
        with pytest.raises(LingblameError, match="sort_index"):
            score("asr", gold, system)
    pairs = [(shuffled, shuffled), (shuffled, ["no", "yes", "up", "no"]), (texts, shuffled.sort_index())]
    assert [score("asr", *pair) for pair in pairs] == [0] * 3


def test_a_series_of_the_users_own_keeps_its_name():
    table = as_input(pd.Series([3.5, 9], ["u1", "u2"], name="snr"), "columns").content.table
    assert table["snr"].to_dict() == {"u1": 3.5, "u2": 9}


def test_strings_are_files_only_if_all_exist(tmp_path):
    files = [str(tmp_path / name) for name in ("a.txt", "b.txt")]
    (tmp_path / "a.txt").write_text("a")
    assert several(files[:1]) == files[:1]
    for strings, message in [(files, "b.txt: no such file, though"), (files[1:], "b.txt: no such file. If")]:
        with pytest.raises(LingblameError, match=message):
            as_input(*several(strings), "gold")
    texts = ["", ".", "~x y", "word " * 2000]
    assert as_input(*several(texts), "gold").content.table["text"].tolist() == texts


def test_a_list_of_inputs_is_several():
    inputs = [GUESS, records(GUESS), pd.Series(GUESS), pd.DataFrame(records(GUESS))]
    assert [len(several([each, each])) for each in inputs] == [2] * 4


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (3.5, "expected a path, .* but found float"),
        (b"O", "but found bytes"),
        ({"O", "B-PER"}, "but found set"),
        (np.array("O"), "but found ndarray"),
        ([1, 2], "but found a list of int"),
        ([["O"], "O"], "but found a list of list and str"),
        ({"s0": "O"}, "a dict must map the names of columns"),
        ([[1, 0, 0], [3, 0]], "row 0: 1 is a number; give the names"),
        ([[{"entity_group": "PER", "start": 0, "end": 3}], []], "has items such as {'entity_group'"),
        (
            [[("Ann", "B-PER", "O")], [("Oslo", "O", "O")]],
            "has items such as .'Ann'.*a pair of word and label",
        ),
        (pd.Series(GUESS)[::-1], "its index has gold's numbers in another order"),
        ([[], []], "has no row"),
        (GUESS[:1], "has 1 sentence, but the gold data has 2"),
        (GUESS[::-1], "row 0: has 2 labels, but the gold data, row 0 has 3"),
        ({"Wort": list("abcde"), "tag": ["O"] * 5}, r"beside the output \(Wort\); name the output's column"),
        (["Ann Lee sings", "Oslo sleeps"], "has 2 rows and no column sentence"),
    ],
    ids=range(16),
)
def test_what_is_no_output_gets_a_message(system, message):
    with pytest.raises(LingblameError, match=message):
        score("ner", records(GOLD), system)
