"""Until its importers have moved."""

from lingblame.formats.trees import *  # noqa: F403
