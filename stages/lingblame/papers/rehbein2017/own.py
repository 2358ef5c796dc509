"""A user's own encoding of a treebank: a command that converts, or parallel files with the same sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import format_conllu
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.treebanks import read_treebank
from lingblame.papers.rehbein2017.schemes.names import OwnEncoding
from lingblame.support.errors import LingblameError
from lingblame.systems.answers import plain_conllu, with_trees_of, word_lines
from lingblame.systems.commands import run_template


def encode(own: OwnEncoding, treebank: Sequence[Input], files: Sequence[Input]) -> tuple[list[Input], int]:
    """The treebank's files with the encoding's trees, and how many words the encoding tags otherwise.

    Those tags are not taken, so that the parsers of all encodings see the same input.
    """
    originals = [read_treebank(file.read()) for file in treebank]
    if own.convert:
        found = [
            run_template(own.convert, {"input": format_conllu(each)}, partial(_twin, each))
            for each in originals
        ]
    else:
        found = twins(originals, [read_treebank(file.read()) for file in files])
    encoded, retagged = [], 0
    for file, original, twin in zip(treebank, originals, found, strict=True):
        retagged += int(np.sum((twin.upos != original.upos) | (twin.feats != original.feats)))
        text = format_conllu(replace(original, head=twin.head, relation=twin.relation))
        encoded.append(replace(file, content=Text.of(text, file.name)))
    return encoded, retagged


def restore(own: OwnEncoding, corpus: Corpus) -> Corpus:
    """The command sees no DEPS, MISC or comments, which could still hold the original tree."""
    assert own.back
    files = {"input": plain_conllu(word_lines(corpus, with_trees=True))}
    return run_template(own.back, files, partial(with_trees_of, corpus))


def _twin(original: Corpus, converted: Text) -> Corpus:
    return twins([original], [read_treebank(converted)])[0]


@dataclass(eq=False)
class _Sentence:
    corpus: Corpus
    words: slice
    sent_id: str | None
    forms: tuple[str, ...]
    place: int
    """Among all the sentences of its side."""
    twin: "_Sentence | None" = field(default=None, repr=False)

    @property
    def tree(self) -> tuple[tuple[int, ...], tuple[str, ...]]:
        return tuple(self.corpus.head[self.words].tolist()), tuple(self.corpus.relation[self.words])

    @property
    def title(self) -> str:
        text = " ".join(self.forms[:8]) + (" ..." if len(self.forms) > 8 else "")
        return f"the sentence {text!r}" + (f" (sent_id {self.sent_id})" if self.sent_id else "")

    def error(self, cause: str) -> LingblameError:
        return self.corpus.error(self.words.start, cause)


def twins(originals: Sequence[Corpus], parallel: Sequence[Corpus]) -> list[Corpus]:
    """Each of `originals`, with the tags and trees of `parallel`.

    The two sides hold the same sentences, but may order them and divide them into files differently.
    Only the forms of the words must agree, so multiword tokens and empty nodes may differ.
    """
    ours, theirs = list(_sentences(originals)), list(_sentences(parallel))
    _pair_by_id(ours, theirs)
    _pair_by_words(ours, theirs)
    _require_twins(ours, theirs)
    found = iter(ours)
    return [_annotated(corpus, [next(found) for _ in range(corpus.sentence_count)]) for corpus in originals]


def _sentences(corpora: Sequence[Corpus]) -> Iterator[_Sentence]:
    place = 0
    for corpus in corpora:
        identifiers = corpus.metadata.get("sent_id", [None] * corpus.sentence_count)
        for words, sent_id in zip(corpus.sentences(), identifiers, strict=True):
            yield _Sentence(corpus, words, sent_id, tuple(corpus.form[words]), place)
            place += 1


def _pair(one: _Sentence, other: _Sentence) -> None:
    one.twin, other.twin = other, one


def _pair_by_id(ours: list[_Sentence], theirs: list[_Sentence]) -> None:
    """The words must agree too: files that each number their sentences from 1 share ids by chance."""
    uses = Counter((each.sent_id, each.forms) for each in theirs)
    by_id = {(each.sent_id, each.forms): each for each in theirs if each.sent_id}
    for sentence in ours:
        key = sentence.sent_id, sentence.forms
        if uses[key] == 1 and key in by_id and not by_id[key].twin:
            _pair(sentence, by_id[key])


def _pair_by_words(ours: list[_Sentence], theirs: list[_Sentence]) -> None:
    """Where the same words occur with different trees, a sentence's neighbour shows which is meant."""
    waiting = defaultdict(list)
    for sentence in theirs:
        if not sentence.twin:
            waiting[sentence.forms].append(sentence)
    ambiguous = {forms for forms, same in waiting.items() if len({each.tree for each in same}) > 1}
    for sentence in ours:
        if not sentence.twin and sentence.forms not in ambiguous and len(waiting[sentence.forms]) == 1:
            _pair(sentence, waiting[sentence.forms].pop())
    # A neighbour in the same file is the better sign, so those come first.
    for same_file, step in ((True, 1), (True, -1), (False, 1)):
        expected, last = (-1 if same_file else 0), None
        for sentence in ours[::step]:
            is_next = 0 <= expected < len(theirs) and (not same_file or sentence.corpus is last)
            is_free = is_next and not (sentence.twin or theirs[expected].twin)
            if is_free and theirs[expected].forms == sentence.forms:
                _pair(sentence, theirs[expected])
            expected, last = (sentence.twin.place + step if sentence.twin else -1), sentence.corpus
    free = {forms: (each for each in same if not each.twin) for forms, same in waiting.items()}
    for sentence in ours:
        if not sentence.twin and (twin := next(free.get(sentence.forms, iter(())), None)):
            if sentence.forms in ambiguous:
                raise twin.error(
                    f"{twin.title} occurs with different trees, and nothing shows which belongs to "
                    f"{sentence.corpus.place(sentence.words.start)}; give both the same sent_id comments"
                )
            _pair(sentence, twin)


def _require_twins(ours: list[_Sentence], theirs: list[_Sentence]) -> None:
    spare = [sentence for sentence in theirs if not sentence.twin]
    if lone := next((sentence for sentence in ours if not sentence.twin), None):
        before = ours[lone.place - 1].twin if lone.place else None
        namesakes = [each for each in spare if each.sent_id and each.sent_id == lone.sent_id]
        in_its_place = [each for each in spare if each.place == (before.place + 1 if before else 0)]
        for other in namesakes or in_its_place:
            raise _first_difference(lone, other)
        files = dict.fromkeys(sentence.corpus.name for sentence in theirs)
        where = next(iter(files)) if len(files) == 1 else f"the encoding's {len(files)} files"
        raise lone.error(f"{lone.title} is missing from {where}")
    if spare:
        raise spare[0].error(f"{spare[0].title} is not in the treebank, or not as often")


def _first_difference(ours: _Sentence, theirs: _Sentence) -> LingblameError:
    pairs = list(zip_longest(ours.forms, theirs.forms))
    index = next(index for index, (one, other) in enumerate(pairs) if one != other)
    expected, found = (repr(form) if form else "no word" for form in pairs[index])
    our_word, their_word = (min(each.words.start + index, each.words.stop - 1) for each in (ours, theirs))
    sentence = f" of the sentence {ours.sent_id}" if ours.sent_id else ""
    return theirs.corpus.error(
        their_word,
        f"has {found} as word {index + 1}{sentence}, where {ours.corpus.place(our_word)}, has {expected}; "
        "an encoding must keep the words",
    )


def _annotated(corpus: Corpus, sentences: list[_Sentence]) -> Corpus:
    found = [sentence.twin for sentence in sentences if sentence.twin]
    upos, feats, head, relation = (
        np.concatenate([getattr(twin.corpus, name)[twin.words] for twin in found])
        for name in ("upos", "feats", "head", "relation")
    )
    return replace(corpus, upos=upos, feats=feats, head=head, relation=relation)
