"""The studies that `lingblame init` offers."""

from lingblame.papers.rehbein2017.presets import paper, sud

PRESETS = {"rehbein2017": paper.preset, "rehbein2017-extended": paper.extended_preset, "sud": sud.preset}
