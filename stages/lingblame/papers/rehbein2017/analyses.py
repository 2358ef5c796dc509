"""What this study asks of each corpus, and of a whole study."""

from lingblame.papers.rehbein2017 import correlations, effects, study

OF_CORPUS = (effects.analyse,)
OF_STUDY = (correlations.analyse, study.analyse)
