"""A treebank converted and converted back, as the stage `convert` judges it."""

from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back
from lingblame.papers.rehbein2017.schemes.measures import judge_trip


def round_trip(corpus, encoding, version):
    converted = convert(corpus, encoding, version)
    return judge_trip(corpus, converted, convert_back(converted, encoding, version))
