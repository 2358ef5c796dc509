"""Where morphology comes from: nowhere, tagged text, spaCy, or UDPipe's published model."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from lingblame import analyze
from lingblame.core.corpus import Corpus, Multiword
from lingblame.features.tagged_text import TaggedText
from lingblame.formats.conllu import parse_conllu, read_conllu
from lingblame.formats.running_text import running_text, spaces_before, with_bare_forms
from lingblame.formats.text import Text
from lingblame.sources import udpipe_models
from lingblame.study.model import TaggerEntry
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.systems.taggers import load_tagger, open_tagger
from lingblame.systems.udpipe import train_tagger
from support.evaluated import tabulated
from support.file_server import Hosts, serving
from support.mirror import ud
from support.texts import conllu, survivors
from support.workspace import EXAMPLES


def bare(*sentences):
    words = [sentence.split() for sentence in sentences]
    return Corpus.of_words("text", words, np.arange(sum(map(len, words))) + 1)


def carried(text, *files):
    return TaggedText([parse_conllu(Text.of(file)) for file in files]).annotate(bare(*text)).lemma.tolist()


def notes_of(result):
    return [row["note"] for row in result.tables["notes"]]


def test_text_without_annotation_runs_with_one_note():
    result = tabulated(EXAMPLES / "mt/gold.tags", {"mine": EXAMPLES / "mt/system-a.txt"}, "mt")
    assert {name.partition("=")[0] for name in result.corpus.features.names} == {"LEN", "FREQ"}
    (facts,) = result.tables["corpora"]
    assert (facts["annotation"], facts["mfe"]) == ("none", None)
    (note,) = [note for note in notes_of(result) if "annotation" in note or "FEATS" in note]
    assert "--tagger" in note
    assert "--tagged" in note


def test_another_schemes_tags_are_not_taken_for_uds():
    text = (EXAMPLES / "vmwe/gold.cupt").read_text(encoding="utf-8").replace("\tNOUN\t", "\tIZE\t")
    features = tabulated(text, {"mine": text}, "vmwe").corpus.features
    assert features.in_categories("EDIT").any()
    assert not [name for name in features.names if name.startswith("U:")]


A, B = "The/the/DET dogs/dog/NOUN ,/,/PUNCT", "do/do/AUX n't/not/PART bark/bark/VERB"
FRENCH = "1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n" + conllu("de/de/ADP le/le/DET pain/pain/NOUN")


@pytest.mark.parametrize(
    ("text", "files", "lemmas"),
    [
        (["The dogs ,", "do n't bark"], [conllu(A, B)], "the dog , do not bark"),
        (["the DOGS don't bark."], [conllu(A, B)], "the dog do bark"),
        (["The dogs,", "", "don't bark"], [conllu(f"{A} {B}")], "the dog do bark"),
        (["don't bark", "the dogs"], [conllu(A), conllu("x/x/X", B)], "do bark the dog"),
        (["the dogs", "don't bark"], [conllu(f"u1/u1/X {A}", f"u2/u2/X {B}")], "the dog do bark"),
        (["the cats", "the dog", "don't bark"], [conllu(A, B)], "_ _ _ _ do bark"),
        (["du pain"], [FRENCH], "de pain"),
        (["de le pain"], [FRENCH], "de le pain"),
        (["电 话 响"], [conllu("电话/电话/NOUN 响/响/VERB")], "电 话 响"),
    ],
)
def test_annotation_carries_over_other_tokens_and_sentences(text, files, lemmas):
    assert carried(text, *files) == lemmas.split()


def test_a_treebanks_annotation_carries_over_to_its_raw_text():
    gold = ud("r2.2", "fi_tdt", "test").select(range(300))
    raw = [
        line.partition("= ")[2].lower()
        for block in gold.blocks
        for line in block.lines
        if line.startswith("# text =")
    ]
    words = TaggedText([gold]).annotate(bare(*raw))
    assert "_" not in words.upos
    for tag in ("NOUN", "VERB"):
        assert np.sum(words.upos == tag) == pytest.approx(np.sum(gold.upos == tag), rel=0.02)


@pytest.mark.parametrize(
    ("tagged", "message"),
    [
        (conllu(A), "line 2: 1 of 2 sentences are not in"),
        (conllu(A, B).replace("NOUN", "NN"), "tagged text needs UD's tags"),
    ],
)
def test_tagged_text_that_does_not_fit_is_refused(tagged, message):
    with pytest.raises(LingblameError, match=message):
        tabulated("the dogs\ndon't bark", {"mine": "a\nb"}, "asr", tagged=tagged)


def test_damaged_tagged_text_is_read_or_refused():
    def read(tagged):
        tabulated("du pain\nthe dogs", {"mine": "pain\nthe dog"}, "asr", tagged=tagged)

    assert 0 < survivors(read, FRENCH + conllu(A, B), rounds=60) < 60


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """A spaCy pipeline that knows two words."""
    spacy = pytest.importorskip("spacy")
    language, folder = spacy.blank("xx"), tmp_path_factory.mktemp("pipeline")
    rules = language.add_pipe("attribute_ruler")
    for form, number in {"dog": "Sing", "dogs": "Plur"}.items():
        rules.add([[{"ORTH": form}]], {"POS": "NOUN", "LEMMA": "dog", "MORPH": f"Number={number}"})
    language.to_disk(folder)
    return folder


def test_spacy_tags_the_given_tokens_without_their_punctuation(pipeline):
    with open_tagger(f"spacy:{pipeline}", "und") as tagger:
        words = tagger.annotate(with_bare_forms(bare('"dogs," a.b', "", "dog")))
    assert words.form.tolist() == ['"dogs,"', "a.b", "dog"]
    assert words.feats.tolist() == ["Number=Plur", "_", "Number=Sing"]
    assert tagger.description == "spaCy's xx_pipeline 0.0.0"


def test_a_tagger_completes_tagged_text(pipeline, tmp_path):
    files = {"gold": "the dogs\ndogs", "systems": "the dog\ndog", "tagged": conllu(A)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    words = analyze(**{name: tmp_path / name for name in files}, task="asr", tagger=f"spacy:{pipeline}").words
    assert words.upos.tolist() == ["DET", "NOUN", "NOUN"]
    assert words.error_kind.tolist()[1:] == ["substitution: wrong form"] * 2


def test_spacys_faults_name_their_remedy(pipeline, monkeypatch):
    def tag(name):
        with open_tagger(f"spacy:{name}", "und") as tagger:
            tagger.annotate(bare("cats"))

    with pytest.raises(LingblameError, match="spacy download xx_absent"):
        tag("xx_absent")
    with pytest.raises(LingblameError, match="gives no parts of speech"):
        tag(pipeline)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(LingblameError, match=r"lingblame\[spacy\]"):
        tag("any")


def test_spacys_english_pipeline_tags_as_it_does_on_running_text():
    pytest.importorskip("en_core_web_sm")
    with open_tagger("spacy:en_core_web_sm", "eng") as tagger:
        words = tagger.annotate(
            with_bare_forms(bare("I don't think that she has left.", "She has that dog."))
        )
    # Only the parser tells the two kinds of `has` and `that` apart.
    assert " ".join(words.upos) == "PRON AUX VERB SCONJ PRON AUX VERB PRON VERB DET NOUN"


def test_japanese_characters_get_the_analysis_of_their_word(tmp_path):
    pytest.importorskip("sudachidict_core")
    pytest.importorskip("spacy").blank("ja").to_disk(tmp_path)
    with open_tagger(f"spacy:{tmp_path}", "jpn") as tagger:
        words = tagger.annotate(bare(" ".join("東京で食べた。")))
    assert " ".join(words.upos) == "PROPN PROPN ADP VERB VERB AUX PUNCT"
    assert " ".join(words.lemma[:5]) == "東 京 で 食べる 食べる"


def test_running_text_has_the_sentences_own_spaces_or_else_its_scripts():
    words = bare("我 用 GPT 。 好", "a , b", "do n't de el .", "other words")
    words = replace(
        words,
        metadata={"text": strings([None, None, "don't del.", "what does not fit"])},
        multiwords=[Multiword(8, 10, "don't"), Multiword(10, 12, "del")],
    )
    expected = ["我用GPT。好", " a , b", " don't de el.", " other words"]
    assert running_text(words, spaces_before(words)) == expected


def test_spacys_finnish_pipeline():
    pytest.importorskip("fi_core_news_md")
    with open_tagger("spacy:fi_core_news_md", "fin") as tagger:
        words = tagger.annotate(with_bare_forms(bare("Kissa on talossa.")))
    assert (words.lemma[2], words.feats[2]) == ("talo", "Case=Ine|Number=Sing")


@pytest.fixture(scope="module")
def model():
    pytest.importorskip("ufal.udpipe")
    return train_tagger(read_conllu(EXAMPLES / "treebank.conllu").select(range(40)), None)


@pytest.fixture
def hosts(model, monkeypatch, tmp_path):
    hosts = Hosts(lambda name: model)
    monkeypatch.delenv("LINGBLAME_MIRROR", raising=False)
    monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache"))
    with serving(hosts) as address:
        monkeypatch.setattr(udpipe_models, "ADDRESS", udpipe_models.ADDRESS.replace("https:/", address))
        yield hosts


def test_udpipes_model_is_fetched_once_and_pinned(hosts, model, tmp_path):
    for _ in range(2):
        with open_tagger("udpipe", "fin") as tagger:
            assert tagger.annotate(bare("ta til")).upos[0] == "DET"
    assert len(hosts.requests) == 2, "one redirect, and the file"
    assert tagger.sources[0]["name"].endswith("/finnish-tdt-ud-2.4-190531.udpipe")
    next((tmp_path / "cache/downloads").iterdir()).unlink()
    hosts.replaced["finnish"] = model + b"x"
    with (
        pytest.raises(LingblameError, match="has changed since its first download"),
        open_tagger("udpipe", "fin"),
    ):
        pass


@pytest.mark.parametrize(
    ("language", "message"), [("und", "give --language"), ("qaa", "no UDPipe model is listed")]
)
def test_udpipe_needs_a_language_that_has_a_model(hosts, language, message):
    with pytest.raises(LingblameError, match=message), open_tagger("udpipe", language):
        pass
    assert hosts.requests == []


def test_a_study_takes_both_taggers(hosts, pipeline, tmp_path, monkeypatch):
    files = f"task: asr, gold: {EXAMPLES}/asr/reference.txt, systems: {{a: {EXAMPLES}/asr/system-a.txt}}"
    (tmp_path / "params.yaml").write_text(
        f"corpora:\n  one: {{language: fi, {files}}}\n  two: {{language: en, {files}}}\n"
        f"taggers:\n  fi: udpipe\n  en: spacy:{pipeline}\n"
    )
    monkeypatch.chdir(tmp_path)
    workspace = Workspace(tmp_path)
    for stage in (["plan"], ["tagger", "fi"], ["tagger", "en"]):
        run_stage(workspace, *stage)
    assert load_tagger(workspace.taggers / "fi").annotate(bare("ta til")).upos[0] == "DET"
    assert load_tagger(workspace.taggers / "en").annotate(bare("dogs")).lemma[0] == "dog"


@pytest.mark.parametrize(
    "entry", [{}, {"udpipe": True, "spacy": "x"}, {"spacy": "x", "options": "a"}, "spacy:", "stanza"]
)
def test_a_tagger_entry_names_one_tagger(entry):
    with pytest.raises(ValueError, match="TaggerEntry"):
        TaggerEntry.model_validate(entry)
