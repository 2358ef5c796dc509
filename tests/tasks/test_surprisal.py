"""Bits from files: their formats, their words, and what the budget makes of them."""

import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lingblame
from lingblame import LingblameError
from lingblame.api.check import check
from lingblame.formats.conllu import read_conllu
from lingblame.formats.text import read_text
from lingblame.report.paper import methods
from lingblame.report.reader import open_reader
from support.bits import bits_table, english_sample
from support.evaluated import diagnosis_of
from support.mirror import mirror_path, ud_path
from support.scoring import evaluate, judge, notes, read_gold, score
from support.workspace import EXAMPLES

LN2 = np.log(2)
ROWS = [
    ("1", "Él", "PRON", "_"),
    ("2", "viene", "VERB", "_"),
    ("3-4", "del", "_", "_"),
    ("3", "de", "ADP", "_"),
    ("4", "el", "DET", "_"),
    ("5", "mar", "NOUN", "SpaceAfter=No"),
    ("6", ".", "PUNCT", "_"),
]
GOLD = "".join("\t".join([n, form, "_", pos, *"_____", misc]) + "\n" for n, form, pos, misc in ROWS) + "\n"
TOY = EXAMPLES / "surprisal"


def tokens(*pieces, bits=None):
    return pd.DataFrame({"token": pieces, "bits": bits or [1] * len(pieces)})


def losses(gold, system, **options):
    return judge("surprisal", gold, system, **options).items.loss


@pytest.mark.parametrize("comment", ["", "# text = Another text\n", "# text = Él viene del mar.\n"])
def test_the_text_is_as_it_was_written(comment):
    assert read_gold("surprisal", comment + GOLD).metadata["text"].tolist() == ["Él viene del mar."]


@pytest.mark.parametrize(
    "pieces",
    [
        ("É", "l", " vi", "ene", " del", " ", "mar", "."),
        ("Ãī", "l", "Ġvi", "ene", "Ġdel", "Ġ", "mar", "."),
        ("<s>", "<0xC3><0x89>", "l", "▁vi", "ene", "▁del", "▁", "mar", ".", "</s>"),
        ("bytes:\\xc3", "bytes:\\x89l", " vi", "ene", " del", " ", "mar", "."),
        ("[CLS]", "É", "##l", "vi", "##ene", "del", "m", "##ar", ".", "[SEP]"),
    ],
)
def test_tokens_in_any_spelling_add_up_to_written_words(pieces):
    np.testing.assert_array_equal(losses(GOLD, tokens(*pieces)), [2, 2, 1, np.nan, 2, 1])
    figures = score("surprisal", GOLD, tokens(*pieces))
    assert (figures["bits_per_word"], figures["bits_per_byte"]) == (8 / 5, 8 / 18)


def test_words_that_share_a_token_count_in_the_score_and_are_not_explained():
    found = judge("surprisal", GOLD, tokens("Él", " viene", " del", " ma", "r.", bits=[1, 1, 1, 2, 4]))
    np.testing.assert_array_equal(found.items.loss, [1, 1, 1, np.nan, 3, 3])
    assert found.items.forced_by.tolist() == ["", "", "", "", "shared_token", "shared_token"]


@given(st.lists(st.text("aé字.", min_size=1, max_size=4), min_size=1, max_size=8), st.data())
def test_no_bit_is_lost_however_the_bytes_are_cut(words, data):
    text = " ".join(words)
    raw = text.encode()
    cuts = sorted({0, len(raw), *data.draw(st.lists(st.integers(0, len(raw))))})
    pieces = ["".join(f"\\x{byte:02x}" for byte in raw[a:b]) for a, b in pairwise(cuts)]
    assert losses(text + "\n", tokens(*pieces)).sum() == pytest.approx(len(pieces))


def test_every_layout_gives_the_same_bits():
    gold, bits = "a b\n\nc\n", [1.0, 2.0, 3.0]
    lists = [{"tokens": ["a", " b"], "token_logprobs": [-LN2, -2 * LN2]}]
    lists += [{"tokens": ["c"], "token_logprobs": [-3 * LN2]}]
    for system in (
        "sentence\tposition\tbits\n2\t1\t3\n1\t1\t1\n1\t2\t2\n",
        "sentence\tposition\tbits\n1\t0\t3\n0\t0\t1\n0\t1\t2\n",
        f"sentence\tposition\tnll\n1\t0\t{LN2}\n1\t1\t{2 * LN2}\n2\t0\t{3 * LN2}\n",
        pd.DataFrame({"word": list("abc"), "nats": np.multiply(bits, LN2)}),
        pd.DataFrame({"sentence": [1, 1, 2], "position": [1, 2, 1], "Word": list("abc"), "Bits": bits}),
        "".join(json.dumps(each) + "\n" for each in lists),
        f"{-LN2} {-2 * LN2}\n{-3 * LN2}\n",
    ):
        assert losses(gold, system) == pytest.approx(bits)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("sentence,position,surprisal\n1,1,2\n", "whose name gives its unit"),
        ("word,logprob\na,2\nb,1\n", "line 2: '2' is above 0"),
        ("word,bits\na,-2\nb,1\n", "line 2: '-2' is below 0"),
        ("word,bits\na,inf\nb,1\n", "line 2: 'inf' is no finite number"),
        ("word,bits\na,\nb,\n", "gives no word any bits"),
        ("word,bits\na,1\nc,1\n", "they have 'ac' where gold has 'ab'"),
        ("word,logprob\na,-2.5\nb,-9999.0\n", "line 3: '-9999.0' is a placeholder"),
        ("word,logprob\na,-2.5\nb,-100\n", "line 3: '-100' is a placeholder"),
        ("-2.5 -1e9\n", "line 1: has a number that is a placeholder"),
        ("sentence\tposition\tloss\n1\t1\t2\n", "whose name gives its unit"),
        ("sentence,position,word,bits\n1,1,ab,2\n", "column word, line 2: .* remove the column position"),
        ("sentence,position,bits\n1,0,1\n1,1,1\n1,2,1\n", "positions are gold's IDs, from 1"),
        ("sentence,position,bits\n1,1,1\n", "has no row for 'b'"),
        ("-1 -2 -3\n", "has 3 numbers for a sentence of 2 words"),
        ("1 2\n", "expected a log-probability, 0 or below"),
    ],
)
def test_doubtful_scores_are_refused(system, message):
    with pytest.raises(LingblameError, match=message):
        judge("surprisal", "a b\n", system)


def test_probabilities_are_no_bits():
    with pytest.raises(LingblameError, match="as probabilities do"):
        judge("surprisal", "a " * 100, pd.DataFrame({"word": "a", "bits": np.linspace(0.01, 0.9, 100)}))


def test_no_bits_at_the_start_of_a_text_are_no_score():
    gold, words = "ab c\nd e\n", {"sentence": [1, 1, 2, 2], "position": [1, 2, 1, 2], "bits": [0, 2, 0, 0]}
    for system in (pd.DataFrame(words), tokens("a", "b", " c", "d", " e", bits=[0, 5, 2, 0, 0])):
        np.testing.assert_array_equal(losses(gold, system), [np.nan, 2, np.nan, 0])


def test_punctuation_that_is_split_off_is_said_to_lower_the_bits_per_word():
    system, plain = tokens("Él", " viene", " del", " mar", "."), "Él viene del mar.\n"
    split, whole = (score("surprisal", gold, system) for gold in (GOLD, plain))
    assert (split["bits_per_word"], whole["bits_per_word"]) == (1, 1.25)
    assert split["bits_per_byte"] == whole["bits_per_byte"]
    assert "bits per word are 20% lower" in notes(judge("surprisal", GOLD, system), undermining=True)
    assert "lower" not in notes(judge("surprisal", plain, system))


def test_to_skip_the_hard_words_is_no_gain(tmp_path):
    gold, words = TOY / "gold.conllu", read_conllu(TOY / "gold.conllu")
    is_first, bits = words.position == 1, np.random.default_rng(0).gamma(4, 2, len(words))
    full = bits_table(words, bits + 12 * is_first)
    cut = bits_table(words, np.where(is_first, np.nan, bits + 0.3))
    for name, systems in {"full": {"m": full}, "cut": {"m": cut}, "both": {"m": full, "cut": cut}}.items():
        results = lingblame.analyze(gold, systems, tmp_path / name, task="surprisal", report=False)
    scores = results.sql("FROM scores").set_index(["system", "metric"]).value
    assert scores["m", "bits_per_word"] == pytest.approx(bits[~is_first].mean())
    assert scores["m", "bits_per_word_all"] == pytest.approx(full.bits.mean())
    per_byte, per_word = (
        scores["cut", each] / scores["m", each] for each in ("bits_per_byte", "bits_per_word")
    )
    assert per_byte == pytest.approx(per_word)
    gap = results.sql("FROM comparisons WHERE system = 'cut' AND metric = 'bits_per_word'")
    assert gap.difference.tolist() == [pytest.approx(0.3)]
    worse = check(tmp_path / "cut", str(tmp_path / "full"), 0, strict=True)
    assert "does not answer" in worse.lines[1]
    assert any("REGRESSION  bits per word" in line and "worse by 0.3 " in line for line in worse.lines)
    # The words that another system lacks are not lost.
    assert check(tmp_path / "both", str(tmp_path / "full"), 0).regressions == 0
    assert "does not answer" in " ".join(check(tmp_path / "cut", str(tmp_path / "both"), 0).lines)


def test_the_methods_name_no_option_of_models_for_files_and_credit_wordfreq():
    pytest.importorskip("wordfreq")
    more = {"task": "surprisal", "language": "en", "reference": "wordfreq", "report": False}
    with open_reader(lingblame.analyze(TOY / "gold.conllu", TOY / "system-a.tsv", **more)) as reader:
        text = methods(reader, None)
    assert "we report bits per word.\n" in text
    assert r"wordfreq~\citep{speer-2022-wordfreq}" in text


def test_tokens_cannot_pay_for_a_boundary():
    with pytest.raises(LingblameError, match="give the option boundary=false"):
        judge("surprisal", "a b\n", tokens("a", " b"), boundary=True)


def test_another_unicode_form_is_named():
    with pytest.raises(LingblameError, match="another Unicode form"):
        judge("surprisal", "é\n", tokens("e\u0301"))


def test_context_runs_through_a_document_only_on_request():
    gold, system = "a b\nc\n\nd\n", "-1 -1\n-1\n-1\n"
    for context, expected in {"sentence": [0, 1, 0, 0], "document": [0, 1, 2, 0]}.items():
        assert (
            judge("surprisal", gold, system, context=context).columns["context"].values.tolist() == expected
        )


def test_planted_weaknesses_are_found_in_budget_and_gap():
    words = read_conllu(TOY / "gold.conllu")
    systems = {"b": TOY / "system-b.tsv", "flat": bits_table(words, 4.5)}
    results = lingblame.analyze(TOY / "gold.conllu", systems, task="surprisal")
    budget = results.sql("FROM budget WHERE system = 'b'").set_index("cause")
    planted = 8 * (0.85 - 0.04) * np.mean(["Case=Dat" in each for each in words.feats])
    assert budget.low["morphology"] < planted < budget.high["morphology"]
    assert budget.points.sum() == pytest.approx(
        results.sql("SELECT avg(loss) FROM words WHERE system = 'b'").iloc[0, 0]
    )
    assert results.sql("FROM budget_gaps WHERE system = 'b' AND cause = 'morphology'").low[0] > 0


def test_masked_and_causal_scores_are_never_compared(tmp_path):
    causal = pd.read_csv(TOY / "system-a.tsv", sep="\t")
    systems = {"causal": causal, "masked": causal.assign(masked=True)}
    with pytest.raises(LingblameError, match="causal is a causal model and masked is a masked model"):
        lingblame.analyze(TOY / "gold.conllu", systems, task="surprisal")
    for name, system in systems.items():
        lingblame.analyze(TOY / "gold.conllu", system, tmp_path / name, task="surprisal", report=False)
    with pytest.raises(LingblameError, match="the new version is a masked model and the old is a causal"):
        check(tmp_path / "masked", str(tmp_path / "causal"), 0)


def test_wordfreq_serves_any_task_and_is_credited():
    wordfreq = pytest.importorskip("wordfreq")
    table = pd.DataFrame({"sentence": 1, "form": ["The", "aardvark", "xqzv", "."], "is_error": [0, 1, 1, 0]})
    results = lingblame.analyze(table, task="table", language="en", reference="wordfreq")
    words = results.sql(
        "SELECT zipf, list_contains(features, 'FREQ=RARE') AS rare FROM words ORDER BY position"
    )
    assert words.zipf[:3].tolist() == [wordfreq.zipf_frequency(each, "en") for each in table.form[:3]]
    assert words.rare.tolist() == [False, True, True, False]
    assert "SUBTLEX" in " ".join(results.sql("FROM sources").name)
    for language, message in {"gl": "has no list for Galician", None: "needs to know the language"}.items():
        with pytest.raises(LingblameError, match=message):
            lingblame.analyze(table, task="table", language=language, reference=["wordfreq"])


def published(file, figure):
    table = pd.read_csv(mirror_path("lm/expected.tsv"), sep="\t")
    return table[(table.file == file) & (table.figure == figure)].computed.item()


@pytest.mark.parametrize("name", ["filler", "Agreement"])
def test_the_sap_benchmarks_files(name):
    path = mirror_path(f"lm/sap/items_{name}.gpt2.csv.xz")
    text = "\n".join(pd.read_csv(path).query("word_pos == 0").Sentence)
    expected = published(f"sap/items_{name}.gpt2.csv", "bits_per_word")
    words = read_gold("surprisal", text)
    found = evaluate("surprisal", words, pd.read_csv(path, keep_default_na=False))
    assert found.items.loss.mean() == pytest.approx(expected, abs=1e-6)


def test_natural_stories_by_gpt3():
    """One word is spelt otherwise, and a story's first token has no score."""
    folder, file = mirror_path("lm/naturalstories"), "naturalstories/all_stories_gpt3.csv"
    words = pd.read_csv(folder / "all_stories.tok.xz", sep="\t", quoting=3, keep_default_na=False)
    text = "\n".join(words.groupby("item").word.agg(" ".join))
    scores = pd.read_csv(folder / "all_stories_gpt3.csv.xz", dtype=str, keep_default_na=False)
    assert "11 of 10,256 words are left out" in notes(judge("surprisal", text, scores))
    spoken = "\n".join(scores.groupby("story").token.agg("".join))
    total = losses(spoken, scores.replace({"logprob": {"": "-1e-9"}})).sum()
    assert total == pytest.approx(published(file, "total_bits"), abs=1e-5)


@pytest.mark.parametrize("system", ["sys1", "sys2"])
def test_compare_mts_likelihoods(system):
    folder, file = mirror_path("lm/compare-mt"), f"compare-mt/ll_test.{system}.likelihood"
    text, scores, tags = (
        "\n".join(read_text(folder / f"ll_test.{each}.xz").lines)
        for each in ("txt", f"{system}.likelihood", "tag")
    )
    nats, tags = -LN2 * losses(text, scores), np.array(tags.split())
    for suffix, chosen in {"": nats, "_NN": nats[tags == "NN"], "_NNS": nats[tags == "NNS"]}.items():
        assert chosen.mean() == pytest.approx(published(file, f"mean_loglikelihood{suffix}"), abs=1e-6)


@pytest.mark.slow
def test_a_unigram_model_pays_for_frequency_alone():
    train, gold = ud_path("r2.2", "en_ewt", "train"), english_sample()
    words, counts = read_gold("surprisal", gold), Counter(map(str.lower, read_conllu(train).form))
    bits = [-np.log2((counts[form.lower()] + 0.5) / counts.total()) for form in words.form]
    systems = {"unigram": bits_table(words, bits).to_csv(index=False)}
    lines = diagnosis_of(gold, systems, task="surprisal", train=train).budgets.of("unigram").lines
    print({name: round(line.points, 3) for name, line in lines.items()})
    assert lines["frequency"].points > 2
    assert max(lines["context"].points, lines["morphology"].points) < 0.1
