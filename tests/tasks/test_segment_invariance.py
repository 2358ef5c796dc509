"""However a table of segments is ordered, named or saved, it gets its score or a refusal."""

import json
import random

import pandas as pd
import pytest

from lingblame.tasks.registry import task_named
from support.mutations import assert_invariant
from support.texts import judge_all

DICE = random.Random(1)
WORDS = [
    one + other for one in ("tä", "kö", "mé", "su", "ňa", "vi") for other in ("lo", "rü", "ká", "ne", "ži")
]
SAID = [" ".join(DICE.sample(WORDS, 6)) for _ in range(12)]
HEARD = [" ".join(word if DICE.random() < 0.8 else "väärä" for word in text.split()) for text in SAID]
IDS = [f"u{number}" for number in range(12)]
GUESSED = [*WORDS[:8], *WORDS[:4]]
FORMS = pd.DataFrame({"lemma": WORDS, "form": [word + "jä" for word in WORDS], "tags": "N;PL"})


def rated(system, number):
    severity = DICE.choice(["Minor", "Major"])
    target = f"<v>{HEARD[number][:4]}</v>{HEARD[number][4:]}"
    return [system, str(number), "r1", target, "Other", severity]


def scored(number):
    spans = json.dumps([{"start_i": 0, "end_i": 1, "severity": "minor"}])
    return [
        "j1",
        "mine",
        str(number),
        "TGT",
        "eng",
        "fin",
        str(DICE.randrange(100)),
        "d",
        "False",
        spans,
        "0",
        "1",
    ]


MQM = pd.DataFrame(
    [rated(system, number) for system in "AB" for number in range(12)],
    columns=["system", "seg_id", "rater", "target", "category", "severity"],
)
ESA = pd.DataFrame(map(scored, range(12)), columns=list("abcdefghijkl"))
TEXTS = [pd.DataFrame({"id": IDS, "text": texts}) for texts in (SAID, HEARD)]
BOTH = pd.DataFrame({"id": IDS, "reference": SAID, "hypothesis": HEARD})


def headline(task, gold, outputs):
    kind = task_named(task)
    words, results = judge_all(task, gold, outputs)
    kind, _ = kind.fitted_to(words, kind.options())
    return {name: round(kind.summary(each)[kind.headline], 9) for name, each in results.items()}


@pytest.mark.parametrize(
    ("task", "tables"),
    [
        ("asr", TEXTS),
        ("asr", [BOTH, BOTH]),
        ("translation", TEXTS),
        ("inflection", [FORMS, FORMS.assign(form=[*FORMS["form"][:20], *WORDS[20:]])]),
        ("inflection", [FORMS, FORMS.assign(prediction=[*FORMS["form"][:20], *WORDS[20:]])]),
        ("mqm", [MQM]),
        ("items", [TEXTS[0].assign(correct=[1, 1, 0] * 4)]),
        ("items", [TEXTS[0].assign(bleu=range(12))]),
        ("items", [TEXTS[0].assign(label=WORDS[:12]), pd.DataFrame({"id": IDS, "prediction": GUESSED})]),
    ],
)
def test_changes_of_form_leave_the_score(task, tables):
    assert_invariant(
        lambda gold, *outputs: headline(task, gold, dict(zip(["mine"], outputs, strict=False))), tables
    )


def test_changes_of_form_leave_the_esa_score():
    assert_invariant(lambda ratings: headline("esa", ratings, {"mine": "\n".join(HEARD)}), [ESA])


def test_changes_of_form_leave_the_words_that_quality_tags_mark():
    tags = "\n".join(" ".join("BAD" if word == "väärä" else "OK" for word in text.split()) for text in HEARD)

    def marked(table):
        return judge_all("mt", tags, {"mine": table})[1]["mine"].items.wrong.tolist()

    assert_invariant(marked, [pd.DataFrame({"document": "d", "text": HEARD})], unit="document")
