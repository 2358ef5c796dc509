import pytest

from lingblame.papers.rehbein2017.schemes.encodings import REGISTRY
from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS, CONVERSIONS, parse_encoding
from lingblame.support.errors import LingblameError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("orig", "orig"),
        ("c-p-c", "cop-prep-coord"),
        ("coord,cop", "cop-coord"),
        ("Coord, prep-cop", "cop-prep-coord"),
    ],
)
def test_spellings_have_one_canonical_name(text, name):
    assert parse_encoding(text) == name


@pytest.mark.parametrize("text", ["", "cop,", "cop,cop", "orig,cop", "c-p", "cop prep", "mark"])
def test_other_text_is_refused(text):
    with pytest.raises(LingblameError, match="is no encoding"):
        parse_encoding(text)


def test_the_eight_encodings_are_canonical_and_have_their_conversions():
    assert len(set(ALL_ENCODINGS)) == 8
    assert tuple(map(parse_encoding, ALL_ENCODINGS)) == ALL_ENCODINGS
    assert set(REGISTRY) == set(CONVERSIONS)
