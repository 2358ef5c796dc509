"""Write the example files: sentences of a toy language, and system outputs with planted errors.

Usage: python examples/generate.py [FOLDER]
"""

import sys
from pathlib import Path

from toy_files import (
    bits_file,
    inflection_file,
    items_file,
    ner_file,
    pairs_file,
    paradigm_cells,
    sem_file,
    table_file,
    tagged_file,
    tags_file,
    text_of,
    udp_file,
    vmwe_file,
)
from toy_language import Dice, is_dative, is_genitive_plural, is_past, is_plural_nominal, make_sentences
from toy_texts import text_files

TREEBANK_SENTENCES = 170


def example_files() -> dict[str, str]:
    files = {"treebank.conllu": udp_file(make_sentences("treebank", TREEBANK_SENTENCES), Dice(""), None)}
    tasks = {
        "udp": ("conllu", udp_file, is_genitive_plural, is_dative),
        "sem": ("txt", sem_file, is_genitive_plural, is_past),
        "vmwe": ("cupt", vmwe_file, is_plural_nominal, is_past),
        "ner": ("txt", ner_file, is_genitive_plural, is_dative),
        "pairs": ("tsv", pairs_file, is_past, lambda verb: verb.has(Number="Plur")),
    }
    for task, (suffix, write, weakness_a, weakness_b) in tasks.items():
        sentences = make_sentences(task)
        for name, weakness in {"gold": None, "system-a": weakness_a, "system-b": weakness_b}.items():
            files[f"{task}/{name}.{suffix}"] = write(sentences, Dice(f"{task} {name}"), weakness)
    sides = {
        ("system-a.txt", "gold.tags"): (is_genitive_plural, True),
        ("source.txt", "gold.source_tags"): (is_past, False),
    }
    for (text, tags), (weakness, gaps) in sides.items():
        sentences = make_sentences(text)
        files[f"mt/{text}"] = "".join(text_of(sentence) + "\n" for sentence in sentences)
        files[f"mt/{tags}"] = tags_file(sentences, Dice(tags), weakness, gaps=gaps)
    files |= _surprisal_files()
    for name, weakness in {"system-a": "position", "system-b": "length"}.items():
        files[f"items/{name}.jsonl"] = items_file(
            make_sentences("items", 240), Dice(f"items {name}"), weakness
        )
    return files | _tagging_files() | _ner_companions() | _inflection_files() | _table_files() | text_files()


def _tagging_files() -> dict[str, str]:
    weaknesses = {
        "gold": {},
        "system-a": {"upos": is_genitive_plural, "feats": is_dative, "lemma": is_past},
        "system-b": {"upos": is_dative, "feats": is_genitive_plural, "lemma": is_dative},
    }
    sentences = make_sentences("tagging")
    return {
        f"tagging/{name}.conllu": tagged_file(sentences, Dice(f"tagging {name}"), own)
        for name, own in weaknesses.items()
    }


def _surprisal_files() -> dict[str, str]:
    sentences = make_sentences("surprisal")
    return {
        "surprisal/gold.conllu": tagged_file(sentences, Dice(""), {}),
        "surprisal/system-a.tsv": bits_file(sentences, Dice("bits a"), is_genitive_plural, by_token=False),
        "surprisal/system-b.tsv": bits_file(sentences, Dice("bits b"), is_dative, by_token=True),
    }


def _ner_companions() -> dict[str, str]:
    return {
        "ner/train.txt": ner_file(make_sentences("ner train"), Dice(""), None),
        "ner/tagged.conllu": tagged_file(make_sentences("ner"), Dice(""), {}),
    }


def _inflection_files() -> dict[str, str]:
    words = paradigm_cells("inflection", 0.8)
    asked = {(word.lemma, *word.feats.values()) for word in words}
    train = [word for word in paradigm_cells("", 1) if (word.lemma, *word.feats.values()) not in asked]
    weaknesses = {"gold": None, "system-a": is_genitive_plural, "system-b": is_past}
    return {"inflection/train.tsv": inflection_file(train, Dice(""), None)} | {
        f"inflection/{name}.tsv": inflection_file(words, Dice(f"inflection {name}"), weakness)
        for name, weakness in weaknesses.items()
    }


def _table_files() -> dict[str, str]:
    weaknesses = {"system-a": is_genitive_plural, "system-b": is_dative}
    return {"table/outcomes.csv": table_file(make_sentences("table"), Dice("table"), weaknesses)}


def main(folder: Path) -> None:
    for name, content in example_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
