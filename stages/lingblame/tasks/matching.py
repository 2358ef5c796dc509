"""Until its importers have moved."""

from lingblame.tasks.words.matching import *  # noqa: F403
