"""The settings of each parser, as `params.yaml` gives them. Importing this loads no parser."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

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
