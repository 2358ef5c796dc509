"""The settings of each parser, as `params.yaml` gives them. Importing this loads no parser."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


class _Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class TransitionSettings(_Settings):
    kind: Literal["transition"] = "transition"
    beam: int = Field(default=8, ge=1, le=64, strict=True)
    """How many analyses the search keeps at each step."""
    epochs: int = Field(default=10, ge=1, le=100, strict=True)
    """Passes over the training sentences."""


class GraphSettings(_Settings):
    kind: Literal["graph"] = "graph"
    epochs: int = Field(default=6, ge=1, le=100, strict=True)
    """Passes over the training sentences."""


class HeadSelectionSettings(_Settings):
    kind: Literal["head-selection"] = "head-selection"
    epochs: int = Field(default=20, ge=1, le=1000, strict=True)
    """Passes over the training sentences."""


class UdpipeSettings(_Settings):
    kind: Literal["udpipe"] = "udpipe"
    options: str = ""
    """UDPipe 1's own parser options, such as `iterations=5;hidden_layer=100`."""


class CommandSettings(_Settings):
    kind: Literal["command"] = "command"
    command: str = Field(min_length=1)
    """The template of a command that trains the user's parser and parses with it."""


ParserSettings = Annotated[
    TransitionSettings | GraphSettings | HeadSelectionSettings | UdpipeSettings | CommandSettings,
    Field(discriminator="kind"),
]
