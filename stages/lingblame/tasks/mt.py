"""Machine translation: a token is wrong if its word-level quality tag is BAD. The task has no score."""

from collections.abc import Iterable, Iterator

import numpy as np

from lingblame.arrays import Bools, is_among, map_distinct
from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.formats.qe import BAD_TAGS, EOS, GAP, TAG, Tokens, parse_qe, parse_tokens
from lingblame.formats.text import Text
from lingblame.tasks.evaluation import Evaluation, Rules
from lingblame.tasks.words import require_same_words


def read_gold(gold: Text, systems: Iterable[Text] = ()) -> Corpus:
    """`gold` is the tags file; the one system is the text that it judges, translation or source."""
    text = next(iter(systems), None)
    if text is None:
        raise LingblameError(f"{gold.name}: holds only tags; give the text that they judge as the system")
    return parse_qe(gold, text)


def evaluate(gold: Corpus, system: Text, rules: Rules) -> Evaluation:
    tokens = parse_tokens(system)
    try:
        require_same_words(gold, tokens.corpus)
    except LingblameError as fault:
        raise LingblameError(f"a tags file judges one text only; {fault}") from None
    wrong = is_among(map_distinct(str.upper, gold.extra[TAG]), BAD_TAGS)
    return Evaluation(np.ones(len(gold), dtype=np.bool_), wrong, notes=tuple(_notes(gold, tokens, wrong)))


def _notes(gold: Corpus, tokens: Tokens, wrong: Bools) -> Iterator[str]:
    name, spellings = tokens.corpus.name, set(gold.extra[TAG].tolist())
    if spellings <= {"0", "1"}:
        yield f"{name}: tag 1 is read as BAD and 0 as OK, which makes {wrong.mean():.1%} of the tokens BAD"
    elif not spellings <= {"OK", "BAD"}:
        yield f"{name}: tags in lower case are read as OK and BAD"
    if GAP in gold.extra:
        yield f"{name}: n tokens have 2n+1 tags; the gap tags (first, third, ...) are dropped"
    if tokens.has_eos:
        yield f"{name}: the {EOS} that ends each line is dropped with its tag"
    if tokens.unescaped:
        yield f"{name}: escapes such as &amp; and @-@ are undone in {tokens.unescaped} tokens"
    if tokens.empty_lines:
        yield f"{name}: lines without words are left out ({tokens.empty_lines})"
