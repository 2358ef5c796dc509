"""Until its importers have moved."""

from lingblame.formats.ud import *  # noqa: F403
