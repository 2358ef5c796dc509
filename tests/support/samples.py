"""Small corpora, written for the tests."""

from lingblame.formats.conllu import parse_conllu
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text


def conllu_text(*sentences):
    """CoNLL-U from sentences such as "Dogs/NOUN/2/nsubj bark/VERB/0/root", with an optional "/Feat=Value"."""
    lines = []
    for sentence in sentences:
        for position, word in enumerate(sentence.split(), 1):
            form, upos, head, relation, feats = [*word.split("/"), "_"][:5]
            lines.append(f"{position}\t{form}\t{form.lower()}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def corpus_of(*sentences):
    return parse_conllu(Text.of(conllu_text(*sentences)))


def input_of(content, role="system", system=None, name="<text>"):
    """An `Input` from a string, a `Text`, a `Frame` or a path."""
    if isinstance(content, str):
        content = Text.of(content, name)
    return Input(role, system, content.name, "", content)
