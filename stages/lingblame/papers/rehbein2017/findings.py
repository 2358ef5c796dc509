"""What the comparison of one parser's encodings concludes, in plain words."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from math import isnan
from typing import Any

import pandas as pd

from lingblame.analysis.slices.findings import difference_findings
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding
from lingblame.papers.rehbein2017.comparisons import METRICS, OWN_GOLD, SHARED_ARCS, TREE_CAUSES, WAY_BACK
from lingblame.papers.rehbein2017.recommendation import GAIN
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import interval, listed

Row = dict[str, Any]
KIND = "encoding"
"""Of the findings."""
IF_USABLE = ", if trees in that encoding serve you"
_HEADS = {"cop": "copulas", "prep": "adpositions", "coord": "conjunctions"}


def signed(points: float) -> str:
    return f"{points:+z.2f}"


def meaning(encoding: str) -> str:
    """Empty for an encoding of the user's."""
    parts = encoding.split("-")
    return f"{listed([_HEADS[each] for each in parts])} as heads" if _HEADS.keys() >= set(parts) else ""


def described(encoding: str) -> str:
    return f"{encoding} ({meaning(encoding)})" if meaning(encoding) else encoding


def train_on(parser: str, encoding: str) -> str:
    if encoding == ORIGINAL:
        return f"Keep the original trees for the parser “{parser}”"
    return f"Train the parser “{parser}” on the encoding {described(encoding)}"


def luck(seeds: int) -> str:
    return " With one seed, a gain may be luck in training." * (seeds == 1)


@dataclass(frozen=True)
class Effects:
    """The rows of one parser in the tables of encodings."""

    parser: str
    encodings: Mapping[str, str]
    """The parser's name as a system, in each encoding."""
    tests: list[Row]
    causes: list[Row]
    choices: list[Row]
    slices: Mapping[str, pd.DataFrame]
    """By encoding."""
    space: SliceSpace
    with_subtypes: Collection[str]
    """The encodings in which the subtypes of relations count."""

    def advice(self) -> Iterator[Finding]:
        """Where some encoding can be converted back, one that cannot is named only if it gains."""
        for place, choice in enumerate(self.choices):
            if choice["verdict"] == GAIN or not place:
                figures = {"estimate": choice["test_gain"], "low": choice["low"], "high": choice["high"]}
                yield Finding(KIND, self._advice(choice), topic="recommendation", **figures)
        if not self.choices:
            reason = "no other encoding can be converted back or shares an arc with them"
            yield Finding(KIND, f"{train_on(self.parser, ORIGINAL)}: {reason}.", topic="recommendation")

    def evidence(self) -> Iterator[Finding]:
        for encoding in self._featured():
            own = self._test(encoding, OWN_GOLD)
            if own and own["difference"]:
                yield self._comparison(encoding, own)
                yield from self._why(encoding, own)
            yield from self._slice(encoding)

    def _advice(self, choice: Row) -> str:
        name, is_shared = choice["candidate"], choice["comparison"] == SHARED_ARCS
        basis = "after converting back"
        if is_shared:
            basis = f"on {_shared_words(self._test(name, SHARED_ARCS) or {})}"
        metric, bounds = (
            METRICS[choice["comparison"]].upper(),
            interval(choice["low"], choice["high"], signed),
        )
        change = f"changes {metric} by {signed(choice['test_gain'])} points {basis} ({bounds})"
        if choice["verdict"] == GAIN:
            return (
                f"{train_on(self.parser, name)}{IF_USABLE * is_shared}. It {change}.{luck(choice['seeds'])}"
            )
        verdict = "no other encoding is confirmed to be better"
        if choice["encodings"] == 2:
            verdict = f"{name} {'does worse' if choice['high'] < 0 else 'is not confirmed to be better'}"
        return (
            f"{train_on(self.parser, ORIGINAL)}: {verdict}. The one chosen on the development set, "
            f"{described(name)}, {change}."
        )

    def _featured(self) -> list[str]:
        """The candidates, and the encoding that most clearly changes the score against its own gold."""
        own = (self._test(encoding, OWN_GOLD) for encoding in self.encodings)
        clear = [row for row in own if row and row["p_adjusted"] <= ALPHA]
        largest = sorted(clear, key=lambda row: -abs(row["difference"]))[:1]
        names = [choice["candidate"] for choice in self.choices] + [row["encoding"] for row in largest]
        return list(dict.fromkeys(names))

    def _comparison(self, encoding: str, own: Row) -> Finding:
        fair = []
        if back := self._test(encoding, WAY_BACK):
            fair.append(f"converted back, LAS changes by {_change(back)}")
        if shared := self._test(encoding, SHARED_ARCS):
            fair.append(f"on {_shared_words(shared)}, UAS changes by {_change(shared)}")
        verdict = "easier" if own["difference"] > 0 else "harder"
        verdict = verdict if own["p_adjusted"] <= ALPHA else "not clearly easier or harder"
        strict = [name for name in (encoding, ORIGINAL) if name in self.with_subtypes]
        labels = f", and only in {strict[0]} do subtypes of relations count" if len(strict) == 1 else ""
        text = (
            f"For the parser “{self.parser}”, the gold of {encoding} is {verdict} to reproduce than the "
            "original. "
            f"LAS is {own['score']:.2f} against {own['orig_score']:.2f}, a change of {_change(own)}{labels}. "
            "Two gold files are two tasks, so this does not show which parser is better"
        )
        text += f": {'; '.join(fair)}." if fair else "."
        return Finding(KIND, text, topic="comparison", **_figures(own))

    def _why(self, encoding: str, own: Row) -> Iterator[Finding]:
        lines = {row["cause"]: row for row in self.causes if row["encoding"] == encoding}
        named = {title: lines[cause] for cause, title in TREE_CAUSES.items() if cause in lines}
        if not named or not any(row["p_adjusted"] <= ALPHA for row in (own, *named.values())):
            return
        rest = own["difference"] - sum(row["points"] for row in named.values())
        parts = [
            f"{signed(row['points'])} {'with' if place else 'go with'} {title} "
            f"({interval(row['low'], row['high'], signed)})"
            for place, (title, row) in enumerate(named.items())
        ]
        text = (
            f"Of the {signed(own['difference'])} points of LAS that {encoding} brings the parser "
            f"“{self.parser}” against its own gold, {listed(parts)}. The other causes and a general change "
            f"make up {signed(rest)}."
        )
        shifts = {title: row["from_trees"] for title, row in named.items() if not isnan(row["from_trees"])}
        if shifts:
            alone = listed([f"{signed(points)} for {title}" for title, points in shifts.items()])
            text += (
                " If the parser erred on each kind of arc as it does on the original trees, those of "
                f"{encoding} alone would bring {alone}."
            )
        yield Finding(KIND, text, topic="causes", **_figures(own))

    def _slice(self, encoding: str) -> Iterator[Finding]:
        """The view `words` judges an output against its own gold, so only orig's errors can be opened."""
        if encoding not in self.slices:
            return
        system, orig = (self.encodings[name] for name in (encoding, ORIGINAL))
        is_restored = self._test(encoding, WAY_BACK) is not None
        basis = "after converting back" if is_restored else "by its heads on the shared arcs"
        for finding in islice(difference_findings(self.space, system, orig, self.slices[encoding]), 1):
            yield replace(
                finding,
                kind=KIND,
                text=f"{finding.text} The encoding {encoding} is judged {basis}.",
                where=finding.where if is_restored and finding.system == orig else None,
                cost=None,
                topic="slice",
            )

    def _test(self, encoding: str, kind: str) -> Row | None:
        key = encoding, kind, METRICS[kind]
        return next(
            (row for row in self.tests if (row["encoding"], row["comparison"], row["metric"]) == key), None
        )


def _shared_words(test: Row) -> str:
    return f"the {test['words_percent']:.0f}% of words that have the same head in both"


def _change(test: Row) -> str:
    return f"{signed(test['difference'])} ({interval(test['low'], test['high'], signed)})"


def _figures(test: Row) -> Row:
    return {
        "estimate": test["difference"],
        "low": test["low"],
        "high": test["high"],
        "p_value": test["p_adjusted"],
    }
