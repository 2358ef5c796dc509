"""Make minimal pairs from a treebank, by giving a verb the number that its subject does not have.

A pair is made only where the treebank shows that such subjects require agreement, and only from clauses
that the other number would not merely give another reading.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex

from lingblame.core.corpus import Corpus, split_feats
from lingblame.formats.conllu import sentence_ids
from lingblame.formats.text import composed
from lingblame.support.errors import LingblameError
from lingblame.systems.layers import SENTENCES, SPACED, passages, with_spacing

MIN_CLAUSES = 20
REQUIRED = 0.95
"""The share of clauses that must agree. The rest allows for slips of writers and annotators."""

_OTHER = {"Sing": "Plur", "Plur": "Sing"}
_IRREGULAR = frozenset({"Typo", "Foreign", "Abbr", "Style"})
_SUBJECTS = frozenset({"nsubj", "nsubjpass"})
_AUXILIARIES = frozenset({"aux", "auxpass", "cop"})
_NOMINALS = frozenset({"NOUN", "PROPN", "PRON"})
_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}]+")


class Kind(NamedTuple):
    """Subjects that are tested together. In Welsh only pronouns agree, and in Arabic only those before."""

    number: str
    upos: str
    case: str
    order: str


class _Cell(NamedTuple):
    """A place in a verb's paradigm."""

    lemma: str
    feats: frozenset[tuple[str, str]]
    person: str
    number: str


@dataclass(frozen=True)
class _Clause:
    subject: int
    verb: int
    kind: Kind
    cell: _Cell
    """Where the verb is not marked for number or person, as English plurals often are not, the subject's."""


@dataclass(frozen=True)
class Generated:
    pairs: list[dict[str, Any]]
    """In BLiMP's format."""
    agreement: dict[Kind, tuple[int, int]]
    """For each kind of subject, the clauses that agree and those that could show it."""


def requires_agreement(agreeing: int, clauses: int) -> bool:
    return clauses >= MIN_CLAUSES and agreeing >= REQUIRED * clauses


def agreement_pairs(words: Corpus) -> Generated:
    for column in ("lemma", "upos", "feats"):
        if (getattr(words, column) == "_").all():
            raise LingblameError(f"{words.name}: has no {column.upper()}, which the pairs are made from")
    treebank = _Treebank(with_spacing(words))
    plain = list(filter(treebank.has_plain_subject, treebank.clauses))
    verdicts: dict[Kind, list[bool]] = defaultdict(list)
    for clause in plain:
        if (agrees := treebank.agrees(clause)) is not None:
            verdicts[clause.kind].append(agrees)
    agreement = {kind: (sum(each), len(each)) for kind, each in sorted(verdicts.items())}
    flips = [
        (clause, rival)
        for clause in plain
        if requires_agreement(*agreement.get(clause.kind, (0, 0))) and treebank.agrees(clause)
        if (rival := treebank.rival(clause)) and treebank.has_one_reading(clause)
    ]
    return Generated(list(treebank.records(flips)) if flips else [], agreement)


@dataclass(frozen=True, eq=False)
class _Treebank:
    words: Corpus

    @cached_property
    def _feats(self) -> list[dict[str, str]]:
        fields = self.words.feats.tolist()
        parsed = {each: dict(pair.split("=", 1) for pair in split_feats(each)) for each in set(fields)}
        return [parsed[each] for each in fields]

    @cached_property
    def _forms(self) -> list[str]:
        return [composed(form).replace("İ", "i").lower() for form in self.words.form.tolist()]

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children = defaultdict(list)
        for word, parent in enumerate(self.words.parent.tolist()):
            children[parent].append(word)
        return children

    def _dependents(self, word: int, *relations: str) -> list[int]:
        return [each for each in self._children[word] if self.words.base_relation[each] in relations]

    def _number(self, word: int) -> str:
        return self._feats[word].get("Number", "")

    def _is_finite(self, word: int) -> bool:
        feats = self._feats[word]
        unstated = "Fin" if "Number" in feats and "Case" not in feats else ""
        return self.words.upos[word] in ("VERB", "AUX") and feats.get("VerbForm", unstated) == "Fin"

    def _cell(self, verb: int, person: str = "", number: str = "") -> _Cell:
        feats = dict(self._feats[verb])
        person, number = feats.pop("Person", person), feats.pop("Number", number)
        return _Cell(self.words.lemma[verb], frozenset(feats.items()), person, number)

    @cached_property
    def clauses(self) -> list[_Clause]:
        """Those with one subject that has a number, and one finite verb."""
        words, clauses = self.words, []
        for subject in np.flatnonzero(
            np.isin(words.base_relation, list(_SUBJECTS)) & (words.head > 0)
        ).tolist():
            predicate, feats = int(words.parent[subject]), self._feats[subject]
            verbs = list(filter(self._is_finite, [predicate, *self._dependents(predicate, *_AUXILIARIES)]))
            is_alone = len(self._dependents(predicate, *_SUBJECTS, "csubj", "expl")) == 1
            if is_alone and len(verbs) == 1 and (number := self._number(subject)) in _OTHER:
                order = "SV" if subject < verbs[0] else "VS"
                kind = Kind(number, words.upos[subject], feats.get("Case", ""), order)
                clauses.append(
                    _Clause(subject, verbs[0], kind, self._cell(verbs[0], feats.get("Person", "3"), number))
                )
        return [clause for clause in clauses if not self._dependents(clause.subject, "conj")]

    @cached_property
    def _paradigms(self) -> dict[_Cell, Counter[str]]:
        cells = {clause.verb: clause.cell for clause in self.clauses}
        forms: dict[_Cell, Counter[str]] = defaultdict(Counter)
        for word in filter(self._is_finite, range(len(self.words))):
            if _PLAIN_WORD.fullmatch(self._forms[word]) and not _IRREGULAR & self._feats[word].keys():
                forms[cells.get(word) or self._cell(word, "3")][self._forms[word]] += 1
        return dict(forms)

    def _usual_form(self, cell: _Cell, number: str) -> str | None:
        forms = self._paradigms.get(cell._replace(number=number))
        return forms.most_common(1)[0][0] if forms else None

    def agrees(self, clause: _Clause) -> bool | None:
        """None where the verb cannot show it, since no other form is known or both numbers share one."""
        number = clause.kind.number
        own, other = (self._usual_form(clause.cell, each) for each in (number, _OTHER[number]))
        if own == other or (None in (own, other) and not self._number(clause.verb)):
            return None
        return clause.cell.number == number and self._forms[clause.verb] != other

    def rival(self, clause: _Clause) -> str | None:
        """The verb's usual form in the other number, unless that is in use for this number too."""
        cell = clause.cell
        rival, own = self._usual_form(cell, _OTHER[cell.number]), self._paradigms.get(cell, Counter())
        is_usual = self._forms[clause.verb] == self._usual_form(cell, cell.number) and cell.lemma != "_"
        return rival if rival and is_usual and own[rival] <= (1 - REQUIRED) * own.total() else None

    def has_plain_subject(self, clause: _Clause) -> bool:
        """A common noun or a personal pronoun. Names and quantities often agree by their meaning."""
        subject, feats = clause.subject, self._feats[clause.subject]
        is_personal = feats.get("PronType", "Prs" if "Person" in feats else "") == "Prs"
        determiners = [self._feats[each].get("PronType") for each in self._dependents(subject, "det")]
        return (
            (clause.kind.upos == "NOUN" or (clause.kind.upos == "PRON" and is_personal))
            and not (_IRREGULAR | {"Polite", "Reflex", "Poss"}) & feats.keys()
            and not self._dependents(subject, "nummod", "appos", "flat", "goeswith")
            and not {"Ind", "Tot", "Neg", "Int"} & set(determiners)
        )

    @cached_property
    def _numbers_of_nominals(self) -> dict[str, set[str]]:
        """By form: the numbers that it has anywhere, and those of the verbs whose subject it is."""
        numbers = defaultdict(set)
        for word in np.flatnonzero(np.isin(self.words.upos, list(_NOMINALS))).tolist():
            if self._feats[word].get("Case", "Nom") == "Nom":
                numbers[self._forms[word]].add(self._number(word))
        for clause in self.clauses:
            if clause.kind.upos == "NOUN" and self.agrees(clause) is False:
                numbers[self._forms[clause.subject]].update(_OTHER)
        return numbers

    def has_one_reading(self, clause: _Clause) -> bool:
        """Whether nothing else could license the other number."""
        words, subject, other = self.words, clause.subject, _OTHER[clause.kind.number]
        predicate = int(words.parent[subject])
        # The problem is the prices; die Katze sehen die Hunde.
        rivals = [predicate] * (words.upos[predicate] in _NOMINALS) + self._dependents(
            predicate, "obj", "dobj"
        )
        # A lot of people are.
        is_indefinite = any(self._feats[each].get("Definite") == "Ind" for each in self._children[subject])
        rivals += self._dependents(subject, "nmod") * (is_indefinite and other == "Plur")
        return (
            other not in map(self._number, rivals)
            # The staff are; sie sind.
            and other not in self._numbers_of_nominals[self._forms[subject]]
            # If it were.
            and not self._dependents(predicate, "mark")
            and clause.cell.person == self._feats[subject].get("Person", "3")
            and self._stands_alone(clause.verb)
        )

    @cached_property
    def _in_multiword(self) -> set[int]:
        return {word for token in self.words.multiwords for word in range(token.start, token.end)}

    def _stands_alone(self, verb: int) -> bool:
        """Whether another form can take its place in the text, as it cannot in "won't" or "n'est"."""
        spaced, after = self.words.extra[SPACED], min(verb + 1, len(self.words) - 1)
        is_joined = not spaced[after] and after > verb and self.words.upos[after] != "PUNCT"
        is_free = bool(spaced[verb]) or self.words.position[verb] == 1
        return is_free and not is_joined and verb not in self._in_multiword

    def records(self, flips: Sequence[tuple[_Clause, str]]) -> Iterator[dict[str, Any]]:
        words, verbs = self.words, [clause.verb for clause, _ in flips]
        rivals = [_cased(rival, words.form[clause.verb]) for clause, rival in flips]
        good = words.select(words.sentence[verbs])
        form = good.form.copy()
        form[good.starts[:-1] + words.position[verbs] - 1] = rivals
        texts = (passages(each, SENTENCES)[0].metadata["text"] for each in (good, replace(good, form=form)))
        ids, seen = sentence_ids(words), set[tuple[str, str]]()
        for (clause, _), rival, one, two in zip(flips, rivals, *texts, strict=True):
            if (one, two) in seen:
                continue
            verb, (number, _, _, order) = clause.verb, clause.kind
            between = range(min(clause.subject, verb) + 1, max(clause.subject, verb))
            nominals = [each for each in between if words.upos[each] in _NOMINALS]
            yield {
                "sentence_good": one,
                "sentence_bad": two,
                "one_prefix_word_good": words.form[verb],
                "one_prefix_word_bad": rival,
                "field": "morphology",
                "linguistics_term": "subject_verb_agreement",
                "UID": "subject_verb_number",
                "simple_LM_method": True,
                "one_prefix_method": False,
                "two_prefix_method": False,
                "lexically_identical": False,
                "pairID": str(len(seen)),
                "dependency_length": len(between) + 1,
                "attractors": [*map(self._number, nominals)].count(_OTHER[number]),
                "contrast": f"{number} -> {_OTHER[number]}",
                "word_order": order,
                "subject_upos": clause.kind.upos,
                **{column: getattr(words, column)[verb] for column in ("lemma", "upos", "feats")},
                "sent_id": ids[words.sentence[verb]],
            }
            seen.add((one, two))


def _cased(rival: str, model: str) -> str:
    if model.isupper() and len(model) > 1:
        return rival.upper()
    return (
        model[0] if model[0].lower()[0] == rival[0] else rival[0].upper() if model.istitle() else rival[0]
    ) + rival[1:]
