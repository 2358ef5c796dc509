"""Real models on real text: the scores equal those of the same model run by hand."""

import io
import json

import pytest

from lingblame.formats.conllu import format_conllu
from lingblame.formats.text import read_text
from support.commands import lingblame
from support.mirror import mirror_path, ud

pytestmark = pytest.mark.slow


def score(*arguments):
    return json.loads(lingblame("score", *arguments, "--json").stdout)


def test_spacys_finnish_pipeline_from_raw_text(tmp_path):
    pipeline = pytest.importorskip("fi_core_news_md").load()
    scorer = pytest.importorskip("udtools.udeval")
    gold = ud("r2.16", "fi_tdt", "test").select(range(300))
    (tmp_path / "gold.conllu").write_text(format_conllu(gold), encoding="utf-8")
    texts = [line[9:] for block in gold.blocks for line in block.lines if line.startswith("# text = ")]
    rows = []
    for doc in pipeline.pipe(" ".join(texts[start : start + 10]) for start in range(0, 300, 10)):
        for sentence in doc.sents:
            words = [word for word in sentence if not word.is_space]
            for number, word in enumerate(words, 1):
                head = next((words.index(each) + 1 for each in word.ancestors if not each.is_space), 0)
                tree = (head, word.dep_.lower())
                tags = (word.lemma_, word.pos_, word.tag_, str(word.morph) or "_")
                rows.append("\t".join(map(str, (number, word.text, *tags, *tree, "_", "_"))))
            rows.append("")
    files = (format_conllu(gold), "\n".join(rows) + "\n")
    by_hand = scorer.evaluate(*(scorer.load_conllu(io.StringIO(each), "file", {}) for each in files))
    found = score(tmp_path / "gold.conllu", "spacy:fi_core_news_md")
    for ours, theirs in {"las": "LAS", "words": "Words", "upos": "UPOS", "lemma": "Lemmas"}.items():
        assert found[ours] == pytest.approx(100 * by_hand[theirs].f1, abs=0.005)


def test_bert_for_named_entities(tmp_path):
    transformers, metrics = pytest.importorskip("transformers"), pytest.importorskip("seqeval.metrics")
    lines = read_text(mirror_path("ner/masakhaner2-kin/gold.txt.xz")).lines
    blocks, name = "\n".join(lines).split("\n\n")[:40], "dslim/bert-base-NER"
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModelForTokenClassification.from_pretrained(name)
    except OSError:
        pytest.skip(f"needs {name} from Hugging Face")
    gold, by_hand = [], []
    for block in blocks:
        words, tags = zip(*map(str.split, block.splitlines()), strict=True)
        pieces = tokenizer(list(words), is_split_into_words=True, return_tensors="pt")
        best = model(**pieces).logits[0].argmax(-1).tolist()
        by_hand.append([model.config.id2label[best[pieces.word_ids().index(n)]] for n in range(len(words))])
        gold.append(list(tags))
    (tmp_path / "gold.txt").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    found = score(tmp_path / "gold.txt", f"hf:{name}", "--task", "ner")
    assert found["f1"] == pytest.approx(100 * metrics.f1_score(gold, by_hand), abs=0.005)
    assert found["f1"] > 10
