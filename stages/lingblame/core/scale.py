"""What a task's outcome means: what is judged, in which unit it is lost, and how causes combine."""

from dataclasses import dataclass


class Link:
    """How the causes of a loss combine."""


class Logit(Link):
    """For a loss of 0 or 1."""


class Identity(Link):
    """For any other loss: causes add up."""


LOGIT, IDENTITY = Logit(), Identity()


@dataclass(frozen=True)
class Scale:
    loss: str
    """What the error budget divides, such as "100 minus LAS recall"."""
    item: str = "word"
    """What is judged. A word may stand for more, as the first word of an entity does."""
    plural: str = ""
    """Of `item`, where it takes more than an s."""
    unit: str = "points"
    """Of the budget's lines, such as "bits per word"."""
    link: Link = LOGIT

    @property
    def items(self) -> str:
        return self.plural or f"{self.item}s"
