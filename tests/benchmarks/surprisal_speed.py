"""Scoring against minicons and wordsprobability, the cost of the inflection split, and memory.

Usage: PYTHONPATH=tests python tests/benchmarks/surprisal_speed.py [speed] [boundary] [memory]

Needs `pip install --no-deps minicons wonderwords pillow wordsprobability`.
"""

import os
import resource
import sys
import tempfile
import time

import numpy as np

from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings
from lingblame.experiments.inflection import Inflection
from lingblame.features.language import Language
from lingblame.systems.language_models import Scorer
from lingblame.systems.registry import open_system
from lingblame.tasks.surprisal import SurprisalOptions, ask_model
from support import scoring
from support.bits import english_sample
from support.mirror import ud_path
from support.samples import input_of

MODEL = "distilbert/distilgpt2"
SENTENCES = 200


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def english():
    return "\n\n".join(english_sample().split("\n\n")[:SENTENCES]) + "\n\n"


def speed():
    from minicons.scorer import IncrementalLMScorer

    files = [input_of(english(), "gold"), input_of(ud_path("r2.2", "en_ewt", "train"), "train")]
    gold = read_gold(CorpusSettings("surprisal", "eng", "English", 1, 10, 20, {}), files, Language(), None)
    system, texts = (
        open_system(f"hf:{MODEL}", "model", "surprisal", gold.scored),
        list(gold.scored.metadata["text"]),
    )
    system.model.load()
    output, plain = timed(lambda: system.output(gold.scored))
    _, split = timed(lambda: Inflection(gold, Language()).split(system.model, output))
    print(f"lingblame: {len(output.content.table) / plain:.0f} words a CPU second")
    print(f"With the inflection split: {(plain + split) / plain:.2f} times plain scoring")
    peer = IncrementalLMScorer(MODEL, "cpu")
    ours = np.concatenate([each.log_probability for each in system.model.tokens(texts)])
    for size in (32, 8, 1):
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        scores, seconds = timed(lambda own=batches: [peer.token_score(each, bos_token=True) for each in own])
        theirs = [score for batch in scores for text in batch for _, score in text[1:]]
        difference = np.abs(ours - theirs).max() / np.log(2)
        print(f"minicons, {size} at a time: {seconds / plain:.2f} times as long; {difference:.5f} bits off")


def boundary():
    """wordsprobability corrects a first word too, and knows no smaller model."""
    from wordsprobability import get_surprisal_per_word

    texts = [
        " ".join(each.split()) for each in scoring.read_gold("surprisal", english()).metadata["text"][:25]
    ]
    words = scoring.read_gold("surprisal", "\n".join(texts))
    ours = ask_model(
        Scorer("openai-community/gpt2"), words, SurprisalOptions(boundary="space")
    ).bits.to_numpy()
    theirs = get_surprisal_per_word("\n".join(texts), "gpt2-small").surprisal.to_numpy() / np.log(2)
    print(f"wordsprobability: {np.abs(ours - theirs)[words.position > 1].max():.5f} bits off")


def memory():
    """One document, and a model with GPT-2's vocabulary and window but next to no weights."""
    from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

    with tempfile.TemporaryDirectory() as folder:
        for part in (
            GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=1)),
            AutoTokenizer.from_pretrained(MODEL),
        ):
            part.save_pretrained(folder)
        scorer, text = (
            Scorer(folder),
            "\n".join(scoring.read_gold("surprisal", english()).metadata["text"]) + "\n",
        )
        for copies in (1, 10):
            words = scoring.read_gold("surprisal", text * copies)
            tokens = ask_model(scorer, words, SurprisalOptions(context="document")).tokens.sum()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{tokens:,.0f} tokens: {peak:,.0f} MB; all logits would take {tokens * 0.192:,.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["LINGBLAME_CACHE"]:
        for part in (memory, speed, boundary):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
