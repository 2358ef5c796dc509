"""Tiny models with random weights, against passes that are written out one by one."""

import contextlib
import io
import json

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.core.language_model import Choice
from lingblame.systems.language_models import Scorer
from lingblame.tasks.surprisal import SurprisalOptions, ask_model
from support.mirror import mirror_path
from support.scoring import read_gold
from support.workspace import run_in_process

# Importing the library takes longer than all of these tests.
pytestmark = pytest.mark.slow
TEXTS = ["The dogs bark.", "A dog’s <|endoftext|> life", "dog", "The dog barks and dogs barked. " * 12]
WINDOW = 64
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.5}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    bytewise = transformers.GPT2Tokenizer().train_new_from_iterator(["The dog dogs bark and"], 268)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", "##s", "bark", "."]
    by_piece = transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    folders = {}
    for kind in ("gpt2", "llama", "bloom", "bert"):
        tokenizer, limit = by_piece if kind == "bert" else bytewise, {"max_position_embeddings": WINDOW}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), intermediate_size=16, **limit, **SIZES
        )
        torch.manual_seed(0)
        maker = transformers.AutoModelForMaskedLM if kind == "bert" else transformers.AutoModelForCausalLM
        tokenizer.model_max_length, folders[kind] = WINDOW, str(tmp_path_factory.mktemp(kind))
        for part in (maker.from_config(config), tokenizer):
            part.save_pretrained(folders[kind])
    return folders


def output_at(scorer, ids, place=-1):
    import torch

    with torch.inference_mode():
        return scorer._parts[1](torch.tensor([ids])).logits[0, place].log_softmax(-1).numpy()


def plainly(scorer, text):
    """The log-probability of each token, and of a boundary after the last."""
    tokenizer = scorer._parts[0]
    ids = [tokenizer.bos_token_id, *tokenizer(text, split_special_tokens=True)["input_ids"]]
    starts = [tokenizer.decode([each])[0] for each in range(len(tokenizer))]
    breaks = [not (each.isalnum() or each == "\ufffd") for each in starts]
    scores = [output_at(scorer, ids[:place])[ids[place]] for place in range(1, len(ids))]
    return np.array(scores), np.log(np.exp(output_at(scorer, ids))[breaks].sum())


@pytest.mark.parametrize("kind", ["gpt2", "llama", "bloom"])
def test_a_batch_scores_as_single_passes_do(saved, kind):
    scorer = Scorer(saved[kind])
    for text, tokens in zip(TEXTS[:3], scorer.tokens(TEXTS[:3]), strict=True):
        scores, end = plainly(scorer, text)
        assert [*tokens.log_probability, tokens.boundary[-1, 0]] == pytest.approx([*scores, end], abs=1e-4)


def test_past_the_window_a_token_has_half_of_it_as_context(saved):
    scorer = Scorer(saved["gpt2"])
    (tokens,), tokenizer = scorer.tokens(TEXTS[3:]), scorer._parts[0]
    ids, half = tokenizer(TEXTS[3])["input_ids"], WINDOW // 2
    assert len(tokens.spans) == len(ids) > 2 * WINDOW
    for place in range(0, len(ids), 7):
        context = ids[max(0, place // half - 1) * half : place]
        expected = output_at(scorer, [tokenizer.bos_token_id, *context])[ids[place]]
        assert tokens.log_probability[place] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_a_trie_scores_as_separate_passes_do(saved, kind):
    scorer, text = Scorer(saved[kind]), TEXTS[0]
    choices = [Choice(0, ["The", "Those"]), Choice(4, ["dogs", "dog", "doge"]), Choice(9, ["bark", "barks"])]
    for choice, scores in zip(choices, scorer.choices([text], [choices])[0], strict=True):
        before = len(plainly(scorer, text[: choice.start].rstrip())[0])
        separate = (plainly(scorer, text[: choice.start] + form) for form in choice.forms)
        assert scores == pytest.approx([own[before:].sum() + end for own, end in separate], abs=1e-4)


def test_a_trie_past_the_window_keeps_the_nearest_context(saved):
    scorer, text = Scorer(saved["gpt2"]), TEXTS[3]
    start = text.rindex("dogs")
    choices = [Choice(4, ["dog", "dogs"]), Choice(start, ["dogs", "dog"])]
    tokenizer, (_, scores) = scorer._parts[0], scorer.choices([text], [choices])[0]
    context = tokenizer.decode(tokenizer(text[: start - 1])["input_ids"][-19:])
    assert scores == pytest.approx(
        scorer.choices([f"{context} dogs"], [[Choice(len(context) + 1, ["dogs", "dog"])]])[0][0], abs=1e-4
    )


def test_a_model_that_takes_no_trie_gives_no_wrong_scores(saved):
    assert np.isnan(Scorer(saved["bloom"]).choices(TEXTS[:1], [[Choice(4, ["dogs", "dog"])]])).all()


def test_a_masked_token_hides_the_rest_of_its_word(saved):
    scorer = Scorer(saved["bert"])
    expected = [
        output_at(scorer, [2, *shown, 3], place)[token]
        for shown, place, token in [([4, 6, 7], 1, 5), ([5, 4, 4], 2, 6), ([5, 6, 4], 3, 7)]
    ]
    totals, counts = scorer.totals(["The dogs", "dog " * 2 * WINDOW])
    assert (totals[0], *counts) == pytest.approx((sum(expected), 3, 2 * WINDOW), abs=1e-4)


def bits_of(folder, gold, **options):
    return ask_model(
        Scorer(folder), read_gold("surprisal", gold), SurprisalOptions(**options)
    ).bits.to_numpy()


def test_a_word_that_the_vocabulary_lacks_gets_no_bits(saved):
    assert np.isnan(bits_of(saved["bert"], "The cat bark\n")).tolist() == [False, True, False]


def test_a_word_pays_for_the_boundary_after_it(saved):
    scorer, gold = Scorer(saved["gpt2"]), pd.DataFrame({"sentence": 1, "form": ["The", "dogs", "bark"]})
    wholes = [plainly(scorer, text) for text in ("The", "The dogs", "The dogs bark")]
    for boundary in (True, False):
        totals = [-(own.sum() + end * boundary) / np.log(2) for own, end in wholes]
        assert np.cumsum(bits_of(saved["gpt2"], gold, boundary=boundary)) == pytest.approx(totals, abs=1e-3)


def test_a_model_and_a_file_of_its_tokens_are_measured_alike(saved):
    texts, model = ["The dogs bark.", "The dog barks and dogs barked."], f"hf:{saved['gpt2']}"
    rows = [
        {"token": text[start:end], "logprob": score}
        for text, own in zip(texts, Scorer(saved["gpt2"]).tokens(texts), strict=True)
        for (start, end), score in zip(own.spans, own.log_probability, strict=True)
    ]
    gold = pd.DataFrame({"text": texts})
    both = lingblame.analyze(gold, {"live": model, "file": pd.DataFrame(rows)}, task="surprisal")
    alone = lingblame.analyze(gold, {"live": model}, task="surprisal")
    live, file = (both.words.query(f"system == '{name}'").loss.tolist() for name in ("live", "file"))
    assert live == pytest.approx(file)
    assert alone.words.loss.sum() > sum(live) + 0.01
    assert "pay for no boundary" in " ".join(both.sql("FROM notes").note)


def test_a_prefix_and_a_document_are_context(saved):
    whole = bits_of(saved["gpt2"], "The dogs bark\n")
    assert bits_of(saved["gpt2"], "dogs bark\n", prefix="The") == pytest.approx(whole[1:], abs=1e-4)
    assert bits_of(saved["gpt2"], "The\ndogs bark\n", context="document") == pytest.approx(whole, abs=1e-4)


def treebank(*words):
    rows = ("\t".join([str(n), *word.split(), "_", *"_____"][:10]) for n, word in enumerate(words, 1))
    return io.StringIO("\n".join(rows) + "\n\n")


def test_the_split_sets_the_model_beside_form_counts(saved, tmp_path):
    (lexicon := tmp_path / "unimorph.tsv").write_text("bark\tbarked\tV;PST\n")
    results = lingblame.analyze(
        treebank("Dogs dog NOUN", "bark bark VERB", "cats cat NOUN"),
        f"hf:{saved['gpt2']}",
        task="surprisal",
        train=treebank(*["dog dog NOUN"] * 5, "dogs dog NOUN"),
        lexicon=lexicon,
    )
    words = results.sql("FROM words ORDER BY position")
    dogs, dog = (
        own.sum() + end for own, end in (plainly(Scorer(saved["gpt2"]), each) for each in ("Dogs", "Dog"))
    )
    assert words.inflection_bits[0] == pytest.approx((np.logaddexp(dogs, dog) - dogs) / np.log(2), abs=1e-3)
    assert words.baseline_bits[:2].tolist() == pytest.approx([2, 1])
    assert (words.lemma_bits + words.inflection_bits)[:2].tolist() == pytest.approx(words.loss[:2].tolist())
    rows = results.sql("FROM experiments").set_index("name")
    assert rows.points["inflection"] == pytest.approx(words.inflection_bits.sum() / 3)
    assert (rows.points["inflection_baseline"], rows.coverage["inflection"]) == pytest.approx((1, 2 / 3))


def test_a_study_takes_rivals_and_frequencies_from_its_language(saved, tmp_path):
    pytest.importorskip("wordfreq")
    for name, words in {"gold": ["dogs dog NOUN"], "other": ["dog dog NOUN"] * 2}.items():
        (tmp_path / f"{name}.conllu").write_text(treebank(*words).read())
    corpus = {"task": "surprisal", "language": "en", "gold": "gold.conllu", "boundary": False}
    study = {
        "corpora": {"dogs": corpus | {"systems": {"tiny": f"hf:{saved['gpt2']}"}}},
        "languages": {"en": {"reference": ["wordfreq", "other.conllu"]}},
    }
    (tmp_path / "params.yaml").write_text(json.dumps(study))
    with contextlib.chdir(tmp_path):
        word = run_in_process(tmp_path).sql("FROM words").iloc[0]
    bits = -plainly(Scorer(saved["gpt2"]), "dogs")[0].sum() / np.log(2)
    assert (word.loss, word.baseline_bits, word.zipf) == pytest.approx((bits, 2, 4.72), abs=0.05)


@pytest.mark.parametrize(("kind", "reason"), [("gpt2", "give train="), ("bert", "a masked model")])
def test_without_a_split_the_reason_is_given(saved, kind, reason):
    results = lingblame.analyze(treebank("dogs dog NOUN"), f"hf:{saved[kind]}", task="surprisal")
    assert reason in results.sql("FROM experiments").reason.item()


def test_the_sap_benchmarks_words_by_gpt2():
    pytest.importorskip("transformers")
    words = pd.read_csv(mirror_path("lm/sap/items_filler.gpt2.csv.xz"))
    try:
        Scorer(name := "openai-community/gpt2").load()
    except LingblameError as fault:
        pytest.skip(str(fault))
    bits = bits_of(name, "\n".join(words.query("word_pos == 0").Sentence), prefix=" ", boundary=False)
    assert bits == pytest.approx(words.sum_surprisal_base2, abs=0.005)
