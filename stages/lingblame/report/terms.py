"""How the report speaks of one corpus: its task's words, and the unit and form of its figures."""

from functools import cached_property

from lingblame.core.scale import IDENTITY, LOGIT, SHORTFALL, Scale
from lingblame.report.document import Column
from lingblame.report.reader import Reader, Row
from lingblame.report.text_tables import with_minus
from lingblame.support.wording import capitalised

WRONG = Column("errors", "Wrong")
_SAME_POINTS = 0.15


class Terms:
    def __init__(self, reader: Reader, corpus: str) -> None:
        about = self._about = reader.corpora[corpus]
        self._reader = reader
        self.is_continuous: bool = about["is_continuous"]
        self.scale = Scale(
            about["loss_title"],
            about["item_title"],
            about["items_title"],
            about["loss_unit"],
            (SHORTFALL if about["higher_is_better"] else IDENTITY) if self.is_continuous else LOGIT,
        )
        self.sentence: str = about["sentence_title"]
        self.label: str = about["label_title"]
        self.word, self.words = (
            (self.scale.item, self.scale.items) if about["words_are_items"] else ("word", "words")
        )
        """What error rates, breakdowns and confusions count. An entity has several of them."""
        means = (abs(row["error_rate"] or 0) for row in reader.rows("outputs", corpus))
        self._negligible = 1e-6 * max(means, default=0)
        """Significant digits would spell out what is left of a sum's rounding."""

    @cached_property
    def definition(self) -> str:
        word = f"{'An' if self.word[0] in 'aeiou' else 'A'} {self.word}"
        if self.is_continuous:
            return f"{word}'s loss is its {self.scale.loss}, and means are in {self.scale.unit}."
        return f"{word} is wrong if {self._about['wrong_means']}."

    @property
    def unit_title(self) -> str:
        return capitalised(self.scale.unit)

    @property
    def lost(self) -> str:
        """The unit of the budget. Errors are lost points only where they add up to what the scores lack."""
        if self.is_continuous:
            return "lost " * (self.scale.link is not IDENTITY) + self.scale.unit
        return "lost points" if self._is_score else f"errors per 100 {self.scale.items}"

    @property
    def lost_title(self) -> str:
        return capitalised(self.lost)

    @property
    def point(self) -> str:
        """What the budget counts."""
        if self.is_continuous:
            return ""
        if self._is_score:
            return f"A point is one error in 100 {self.scale.items}."
        if self.scale.unit == "points":
            return f"The total is {self.scale.loss}."
        return self.definition * (self.word == self.scale.item)

    @cached_property
    def _is_score(self) -> bool:
        scores = {
            row["system"]: row["score"] or 0 for row in self._reader.rows("outputs", self._about["corpus"])
        }
        lacking = (
            {name: 100 - score for name, score in scores.items()}
            if self._about["higher_is_better"]
            else scores
        )
        lines = self._reader.rows("budget", self._about["corpus"])
        return all(abs(row["total"] - lacking[row["system"]]) < _SAME_POINTS for row in lines)

    @property
    def rate_name(self) -> str:
        return "mean loss" if self.is_continuous else "error rate"

    @property
    def rate_title(self) -> str:
        return self.lost_title if self.is_continuous else "Error rate"

    @property
    def rate_format(self) -> str:
        """For a chart, in D3's notation."""
        return ".3~r" if self.is_continuous else ".1%"

    @property
    def points_format(self) -> str:
        return ".3~r" if self.is_continuous else ".2f"

    def number(self, points: float, decimals: int = 2) -> str:
        """A score, or a line of the budget."""
        return with_minus(self.scale.number(points if abs(points) > self._negligible else 0, decimals))

    def signed(self, points: float, decimals: int = 2) -> str:
        text = self.number(points, decimals)
        return text if text.startswith("−") else f"+{text}"

    def rate(self, key: str = "error_rate", heading: str = "", *, interval: bool = False) -> Column:
        return Column(key, heading or capitalised(self.rate_name), self.scale.rate, interval)

    def rate_difference(self, key: str, heading: str) -> Column:
        return Column(key, heading, lambda change: self.signed(self.scale.link.points * change, 1))

    def points(self, key: str = "points", heading: str = "", *, interval: bool = False) -> Column:
        return Column(key, heading or self.unit_title, self.number, interval)

    def word_count(self) -> Column:
        return Column("tokens", capitalised(self.words))

    def item_count(self) -> Column:
        return Column("tokens", capitalised(self.scale.items))


def old_definition(lines: list[Row]) -> str:
    """A sentence for the caption of lines that a database of format 1 holds."""
    return (
        " These figures follow an old definition of the budget, whose signs can mislead: "
        "analyse the outputs again."
    ) * any(row["definition"] == 1 for row in lines)
