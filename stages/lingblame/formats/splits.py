"""Until its importers have moved."""

from lingblame.formats.treebanks import *  # noqa: F403
