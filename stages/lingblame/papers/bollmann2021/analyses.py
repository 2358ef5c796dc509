"""What this study asks of a whole study. Its classifiers have a stage of their own."""

from lingblame.papers.bollmann2021 import correlations, languages

OF_CORPUS = ()
OF_STUDY = (languages.analyse, correlations.analyse)
