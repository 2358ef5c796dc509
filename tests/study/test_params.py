import pytest

from lingblame.features.language_codes import language_code
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from lingblame.support.errors import LingblameError

CLEAN = """\
corpora:
  mine:
    language: no
    gold: gold.conllu
    train: train.conllu
    systems:
      a: out.conllu
parsers:
  transition:
    beam: 4
classifier:
  trees: 50
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "params.yaml").write_bytes(content.encode())
        return read_study(tmp_path / "params.yaml")

    return read


def test_no_is_norwegian_and_defaults_are_filled_in(read):
    study = read(CLEAN)
    assert study.corpora["mine"].language == "nor"
    assert (study.parsers["transition"].settings.beam, study.classifier.trees, study.classifier.folds) == (
        4,
        50,
        5,
    )


def test_a_file_from_windows_equals_the_clean_one(read):
    assert read("\ufeff" + CLEAN.replace("\n", "\r\n").rstrip()) == read(CLEAN)


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["tr", "TUR", "Turkish", " turkish"], "tur"),
        (["ga", "Irish"], "gle"),
        (["el", "gre", "Greek"], "ell"),
        (["pcm", "Naija", "Nigerian Pidgin"], "pcm"),
        (["qaa"], "qaa"),
    ],
)
def test_names_of_one_language(texts, code):
    assert {language_code(text) for text in texts} == {code}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trees", "tress", r"line 12: classifier.tress: unknown key; did you mean trees\?"),
        ("language", "langauge", r"line 3: corpora.mine.langauge: unknown key; did you mean language\?"),
        ("beam", "baem", r"line 10: parsers.transition.baem: unknown key; did you mean beam\?"),
        ("classifier", "clasifier", "line 11: clasifier: unknown key"),
        ("    language: no\n", "", "line 2: corpora.mine: the key language is missing"),
        ("50", "0", "line 12: classifier.trees: input should be greater than or equal to 1"),
        ("50", "true", "line 12: classifier.trees: input should be a valid integer"),
        ("language: no", "language: Turkich", "line 3: corpora.mine.language: 'Turkich' is no language"),
        ("language: no", "language: false", "put it in quotes"),
        ("      a:", "      2018:", "expected text, found 2018; put it in quotes"),
        ("mine", "$(x)", "line 2: .*a name starts with a letter"),
        ("transition", "stanza", "line 9: parsers.stanza: unknown parser stanza"),
        ("    gold: gold.conllu\n", "", "give either gold or treebank"),
        ("gold: gold.conllu", "gold: {path: a, url: 'http://127.0.0.1/a'}", "give either url or path"),
        ("gold: gold.conllu", "gold: {path: a, sha256: abc}", "corpora.mine.gold.sha256"),
        ("a: out.conllu", "a: 'out/{system}'", "belong under submissions"),
        ("train: train.conllu", "submissions: out.conllu", r"needs \{system\}"),
        ("train: train.conllu", "encodings: [cop, perp]", "'perp' is no encoding"),
        ("train: train.conllu", "scheme: other\n    encodings: cop", "encodings need a UD scheme"),
        ("language: no", "language: no\n    task: vmwe\n    dev: d", "dev: only for the task udp"),
        ("train: train.conllu", "scheme: ud3", "line 5: corpora.mine.scheme: input should be 'ud'"),
        ("train: train.conllu", "punctuation: p", "UD's punctuation relation is punct"),
        ("train: train.conllu", "task: vmwe\n    scheme: ud", "line 6: corpora.mine.scheme: unknown key"),
        ("beam: 4", "corpora: [yours]", "yours is no corpus"),
        ("beam: 4", "encodings: [cop]", "no corpus lists cop"),
        ("    train: train.conllu\n    systems:\n      a: out.conllu\n", "", "nothing to analyse"),
        ("      a:", "      transition:", "two systems named transition"),
        ("  trees: 50", "  trees: 50\n  trees: 60", "line 13: found duplicate key"),
        ("  trees", "\ttrees", "line 12: "),
        ("classifier:", "languages: {tr: {}, Turkish: {}}\nclassifier:", "the language tur is named twice"),
        ("corpora:", "format: 3\nnew_key: 1\ncorpora:", "has format 3, and this lingblame reads up to 2"),
        (CLEAN, "", "expected keys and values"),
    ],
    ids=lambda value: value.strip()[:20],
)
def test_wrong_parameters_are_refused_by_key_and_line(read, old, new, message):
    with pytest.raises(LingblameError, match=f"^params.yaml.*{message}"):
        all_plans(read(CLEAN.replace(old, new)))


def test_the_grid_of_encodings_and_seeds(read):
    study = read(
        CLEAN.replace("beam: 4", "seeds: 2\n    encodings: c-p-c").replace(
            "    systems", "    encodings: ['coord,prep,cop', cop]\n    systems"
        )
    )
    assert [run.system for run in all_plans(study)["parse", "mine", "transition"].runs] == [
        *("transition", "transition_seed2", "transition_cop-prep-coord", "transition_cop-prep-coord_seed2")
    ]
