import pytest

from lingblame.formats.lexicons import lexicon_kind, parse_lexicon
from lingblame.formats.text import read_bytes
from lingblame.support.errors import LingblameError
from support.mirror import mirror_path
from support.samples import conllu_text

UDLEXICON = """\
0|1|dogs|dog|NOUN|N#1|Number=Plur;Case=Nom|_
0|1|dogs|dog|NOUN|N#2|Case=Nom;Number=Plur|_|_

0|1|NaN|null|X|_|_|_|_|_
0|1|ad hoc|ad hoc|ADV|_||_
0-2|won't|_|_|_|_|_|_|_|_
0|1|wo|will|AUX|VerbForm=Fin|_
1|2|n't|not|PART|_|_
0|1|cats|cat|NOUN|_|Number=Plur
0|1|short
""".translate(str.maketrans("|;", "\t|"))
UNIMORPH = """\
dog|dogs|N;PL;NOM
dog|dogs|NOM;PL;N

go|going|V.PTCP;PRS
go|going|V;PRS;V.PTCP
give up|gave up|PST;V|give-PST up
null|null|ADJ
see|sees|V;NOM(3;SG);ACC(1;PL)
what|what|SG
""".replace("|", "\t")


def rows(lexicon):
    return list(lexicon.analyses[["form", "lemma", "pos", "feats"]].itertuples(index=False, name=None))


def test_udlexicons():
    lexicon = parse_lexicon(UDLEXICON.encode(), "lexicon", "udlexicons")
    assert rows(lexicon) == [
        ("dogs", "dog", "NOUN", "Case=Nom|Number=Plur"),
        ("NaN", "null", "X", "_"),
        ("ad hoc", "ad hoc", "ADV", "_"),
        ("wo", "will", "AUX", "VerbForm=Fin"),
        ("n't", "not", "PART", "_"),
    ]
    assert (lexicon.kind, lexicon.skipped) == ("udlexicons", 3)


def test_unimorph():
    lexicon = parse_lexicon(UNIMORPH.encode(), "lexicon", "unimorph")
    assert rows(lexicon) == [
        ("dogs", "dog", "N", "NOM|PL"),
        ("going", "go", "V", "PRS|V.PTCP"),
        ("gave up", "give up", "V", "PST"),
        ("null", "null", "ADJ", "_"),
        ("sees", "see", "V", "ACC(1;PL)|NOM(3;SG)"),
    ]
    assert (lexicon.kind, lexicon.skipped) == ("unimorph", 1)


@pytest.mark.parametrize(("kind", "content"), [("udlexicons", UDLEXICON), ("unimorph", UNIMORPH)])
def test_bom_crlf_and_a_bad_byte(kind, content):
    clean = parse_lexicon(content.encode(), "lexicon", kind)
    bad_row = content.encode().split(b"\n")[0].replace(b"dogs", b"dog\xe9")
    data = content.replace("\n", "\r\n").encode("utf-8-sig") + bad_row
    untidy = parse_lexicon(data, "lexicon", lexicon_kind(data, "lexicon"))
    assert (untidy.kind, rows(untidy), untidy.skipped) == (kind, rows(clean), clean.skipped + 1)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        UNIMORPH.replace("\t", " ").encode(),
        UNIMORPH.encode("utf-16"),
        conllu_text("Dogs/NOUN/2/nsubj bark/VERB/0/root").encode(),
        b"dog\tdogs\t12\n",
    ],
    ids=["empty", "spaces", "utf-16", "conllu", "counts"],
)
def test_other_files_are_refused(data):
    with pytest.raises(LingblameError, match=r"lexicon(: is neither|, line 1: holds a NUL)"):
        lexicon_kind(data, "lexicon")
    for kind in ("udlexicons", "unimorph"):
        with pytest.raises(LingblameError, match="lexicon, line 1: "):
            parse_lexicon(data, "lexicon", kind)


def test_cr_line_ends_are_named():
    with pytest.raises(LingblameError, match="lexicon, line 1: lines end with CR alone"):
        lexicon_kind(UNIMORPH.replace("\n", "\r").encode(), "lexicon")


def test_the_wrong_kind_is_refused():
    with pytest.raises(LingblameError, match=r"line 2: .*\(8 of 8\) give no analysis; expected FROM, TO"):
        parse_lexicon(b"\n" + UNIMORPH.encode(), "lexicon", "udlexicons")


@pytest.mark.parametrize(
    ("name", "skipped"),
    [("udlexicons/UDLex_English-Apertium.conllul.gz", 1), ("unimorph/uig.gz", 0), ("unimorph/fao.gz", 0)],
)
def test_real_lexicons(name, skipped):
    data = read_bytes(mirror_path(f"lexicons/{name}"), name)
    lexicon = parse_lexicon(data, name, lexicon_kind(data, name))
    assert (lexicon.kind, lexicon.skipped) == (name.partition("/")[0], skipped)
    assert not lexicon.analyses.duplicated().any()
    assert not lexicon.analyses["feats"].str.contains("\r").any()
