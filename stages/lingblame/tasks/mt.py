"""Machine translation: a token is wrong if its word-level quality tag is BAD. The task has no score."""

from collections.abc import Iterator, Sequence

from lingblame.core.corpus import Corpus
from lingblame.core.items import Evaluation, Items, Note
from lingblame.core.scale import Scale
from lingblame.core.task import TOKEN_ACCURACY, Options, Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.qe import BAD_TAGS, EOS, GAP, TAG, Tokens, parse_qe, parse_tokens
from lingblame.formats.segments import as_lines
from lingblame.support.arrays import Bools, is_among, map_distinct, strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.words.matching import require_same_words


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: Options) -> Corpus:
    """Gold is the tags file; the one output is the text that it judges, translation or source."""
    if not outputs:
        raise LingblameError(f"{files[0].name}: holds only tags; give the text that they judge as the system")
    if len(outputs) > 1:
        raise LingblameError("gold judges one text, so the task mt takes one system")
    return parse_qe(as_lines(files[0]), as_lines(outputs[0]))


def read_train(file: Input, options: Options) -> Corpus:
    return parse_tokens(as_lines(file)).corpus


def evaluate(gold: Corpus, output: Input, options: Options) -> Evaluation:
    tokens = parse_tokens(as_lines(output))
    try:
        require_same_words(gold, tokens.corpus)
    except LingblameError as fault:
        raise LingblameError(f"a tags file judges one text only; {fault}") from None
    wrong = is_among(map_distinct(str.upper, gold.extra[TAG]), BAD_TAGS)
    return Evaluation(
        items=Items.of_errors(strings(["", "BAD"])[wrong * 1]),
        notes=tuple(map(Note, _notes(gold, tokens, wrong))),
    )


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


TASK = Task(
    name="mt",
    wording=Wording(
        "translation quality tags",
        "its quality tag is BAD",
        example="text",
        sentence="segment",
        sides=("Translation",),
    ),
    scale=Scale("BAD words per 100"),
    metrics=(TOKEN_ACCURACY,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
)
