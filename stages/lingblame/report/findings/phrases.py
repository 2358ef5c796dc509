"""The parts of a finding's sentence. Whatever comes from the user's files is escaped."""

from markupsafe import Markup

from lingblame.report.wording import visible

_NOUNS = {
    "ADJ": "adjectives",
    "ADP": "adpositions",
    "ADV": "adverbs",
    "AUX": "auxiliaries",
    "CCONJ": "coordinating conjunctions",
    "CONJ": "conjunctions",
    "DET": "determiners",
    "INTJ": "interjections",
    "NOUN": "nouns",
    "NUM": "numerals",
    "PART": "particles",
    "PRON": "pronouns",
    "PROPN": "proper nouns",
    "PUNCT": "punctuation marks",
    "SCONJ": "subordinating conjunctions",
    "SYM": "symbols",
    "VERB": "verbs",
}
_ADJECTIVES = {"FREQ=RARE": "rare", "FREQ=UNCOMMON": "uncommon"}
_WITH = {
    "FREQ=99": "a form among the commonest 1%",
    "FREQ=98": "a frequency in the 98th percentile",
    "FREQ=95": "a frequency in the 95th to 97th percentile",
    "FREQ=90": "a frequency in the 90th to 94th percentile",
    "LEN=1-3": "1 to 3 characters",
    "LEN=4-6": "4 to 6 characters",
    "LEN=7-9": "7 to 9 characters",
    "LEN=10+": "10 or more characters",
    "EDIT=PRE": "a beginning unlike the lemma’s",
    "EDIT=SUF": "an ending unlike the lemma’s",
    "EDIT=IN": "a change inside the lemma",
    "EDIT=FULL": "no likeness to the lemma",
    "AMBIG_POS=NO": "one possible POS",
    "AMBIG_POS=YES": "2 to 4 possible POS",
    "AMBIG_POS=HIGH": "5 or more possible POS",
    "AMBIG_LEX=NO": "one possible lemma",
    "AMBIG_LEX=YES": "several possible lemmas",
    "SYNCRETIC=NO": "one possible analysis",
    "SYNCRETIC=YES": "2 to 4 possible analyses",
    "SYNCRETIC=HIGH": "5 or more possible analyses",
}


def sentence(template: str, *parts: object) -> Markup:
    """`template` is HTML, and `parts` are text unless they are `Markup`."""
    return Markup(template).format(*parts)


def name(text: str) -> Markup:
    return sentence("<b><bdi>{}</bdi></b>", visible(text))


def code(text: str) -> Markup:
    return sentence("<code><bdi>{}</bdi></code>", visible(text))


def aside(*parts: str) -> Markup:
    """The uncertainty of what precedes it."""
    return sentence("<small>({})</small>", "; ".join(parts))


def joined(parts: list[Markup]) -> Markup:
    return Markup(" and ").join(filter(None, [Markup(", ").join(parts[:-1]), *parts[-1:]]))


def slice_words(features: str, *, opening: bool = False) -> Markup:
    """`FREQ=RARE & U:Case=Gen & U:POS=NOUN` are rare nouns with `Case=Gen`."""
    adjectives, noun, properties = [], "words", []
    for feature in features.split(" & "):
        category, _, value = feature.partition("=")
        if feature in _ADJECTIVES:
            adjectives.append(_ADJECTIVES[feature])
        elif category == "U:POS" and value in _NOUNS:
            noun = _NOUNS[value]
        elif category == "REL":
            properties.append(sentence("the gold relation {}", code(value)))
        elif feature in _WITH:
            properties.append(sentence("{}", _WITH[feature]))
        else:
            properties.append(code(feature.removeprefix("U:")))
    head = " ".join([*adjectives, noun])
    words = Markup(" with ").join(filter(None, [head.capitalize() if opening else head, joined(properties)]))
    return sentence('<strong title="{}">{}</strong>', visible(features), words)
