"""What a parser is to a study: its settings, its interface and its runs. Importing this loads no parser."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, field_validator

from lingblame.core.corpus import Corpus
from lingblame.systems.commands import checked_template


class _Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class TransitionSettings(_Settings):
    kind: Literal["transition"] = "transition"
    beam: int = Field(default=8, ge=1, le=64, strict=True)
    """How many analyses the search keeps at each step."""
    epochs: int = Field(default=8, ge=1, le=100, strict=True)
    """Passes over the training sentences."""


class GraphSettings(_Settings):
    kind: Literal["graph"] = "graph"
    epochs: int = Field(default=5, ge=1, le=100, strict=True)
    """Passes over the training sentences."""


class HeadSelectionSettings(_Settings):
    kind: Literal["head-selection"] = "head-selection"
    epochs: int = Field(default=16, ge=1, le=1000, strict=True)
    """Passes over the training sentences."""
    hidden: int = Field(default=128, ge=8, le=1024, strict=True)
    """The size of the LSTM's state in each direction."""
    layers: int = Field(default=2, ge=1, le=8, strict=True)
    """Stacked BiLSTM layers."""


_UDPIPE_OPTIONS = (
    *("batch_size", "early_stopping", "embedding_deprel", "embedding_feats", "embedding_form"),
    *("embedding_form_file", "embedding_form_mincount", "embedding_lemma", "embedding_lemma_file"),
    *("embedding_lemma_mincount", "embedding_upostag", "embedding_xpostag", "hidden_layer", "iterations"),
    *("l2", "learning_rate", "learning_rate_final", "run", "single_root", "structured_interval"),
    *("transition_oracle", "transition_system", "use_gold_tags"),
)


class UdpipeSettings(_Settings):
    kind: Literal["udpipe"] = "udpipe"
    options: str = ""
    """UDPipe 1's own parser options, such as `iterations=5;hidden_layer=100`."""

    @field_validator("options")
    @classmethod
    def _known_options(cls, options: str) -> str:
        """UDPipe ignores a misspelt option, and would train with the default."""
        for option in filter(None, options.split(";")):
            if (name := option.partition("=")[0]) not in _UDPIPE_OPTIONS:
                raise ValueError(
                    f"UDPipe's parser has no option {name!r}; it has {', '.join(_UDPIPE_OPTIONS)}"
                )
        return options


_PLACEHOLDERS = ("train", "dev", "input", "output", "seed")


class CommandSettings(_Settings):
    kind: Literal["command"] = "command"
    command: str = Field(min_length=1)
    """The template of a command that trains the user's parser and parses with it."""

    @field_validator("command")
    @classmethod
    def _known_placeholders(cls, command: str) -> str:
        return checked_template(command, _PLACEHOLDERS)


ParserSettings = Annotated[
    TransitionSettings | GraphSettings | HeadSelectionSettings | UdpipeSettings | CommandSettings,
    Field(discriminator="kind"),
]


Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


class Parser(Protocol):
    def parse(self, corpus: Corpus) -> Corpus:
        """Return the corpus with predicted heads and relations. Those that it has are never read."""
        ...


WITH_GOLD_TAGS = "test-gold-tags"
"""What a run with predicted tags parses beside `dev` and `test`."""


@dataclass(frozen=True)
class Run:
    """One training of one of a study's parsers."""

    corpus: str
    system: str
    """The name of its output."""
    parser: str
    encoding: str
    seed: int
    predicted_tags: bool = False
