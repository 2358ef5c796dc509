"""Damaged input gives a sound result or a LingblameError, and nothing else."""

import io
import random
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lingblame import LingblameError
from lingblame.core.family import Context
from lingblame.features import user_columns
from lingblame.features.registry import extract_columns
from lingblame.formats.frames import Frame
from lingblame.formats.lexicons import lexicon_kind, parse_lexicon
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from lingblame.tasks.registry import TASKS, task_named
from support.evaluated import tabulated
from support.parsing import gold_of
from support.readers import FILES, damaged, first_sentences, judge, summary
from support.samples import input_of
from support.workspace import ROOT

RUNS = [80, pytest.param(500, marks=pytest.mark.slow)]
ODD_CELLS = [None, np.nan, pd.NA, pd.NaT, "", " ", "_", "x", "1", "a\tb", "\ud800", b"x", True, -1, 0, 1.5]
ODD_CELLS += [99, 2**70, float("inf"), [1], {"Case": "Nom"}, (1, "-", 2), pd.Timestamp(0)]


def assert_sound(task, evaluation):
    items = evaluation.items
    if task_named(task).scale.link.is_binary:
        assert (items.wrong == (items.labelled & (items.kind != ""))).all()
    assert all((counts >= 0).all() for counts in evaluation.counts.values())
    for name, score in summary(task, evaluation).items():
        is_share = name in evaluation.counts and task_named(task).metric(name).higher_is_better
        assert 0 <= (score or 0) < (100.001 if is_share else np.inf), name
    if words := evaluation.output_words:
        assert (np.diff(words.gold_sentence) >= 0).all()
        assert not any("\t" in form for form in words.words.form)


def test_every_task_has_files_to_damage():
    assert FILES.keys() == TASKS.keys()


@pytest.mark.parametrize("runs", RUNS)
@pytest.mark.parametrize("task", FILES)
def test_files(task, runs):
    draw, clean, scored = random.Random(task), first_sentences(task), 0
    for _ in range(runs):
        files, side = list(clean), draw.randrange(len(clean))
        files[side] = damaged(files[side], draw)
        lenient = draw.random() < 0.5 and task_named(task).options.honours_lenient
        with suppress(LingblameError):
            assert_sound(task, judge(task, *files, lenient=lenient))
            scored += 1
    assert 0 < scored < runs


@pytest.mark.parametrize("runs", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("task", FILES)
def test_what_is_read_gets_its_features_and_can_be_stored(task, runs):
    draw, clean, stored = random.Random(task), first_sentences(task), 0
    for _ in range(20 * runs):
        files, side = list(clean), draw.randrange(len(clean))
        files[side] = damaged(files[side], draw)
        options = {"lenient": task_named(task).options.honours_lenient}
        with suppress(LingblameError):
            run = tabulated(files[0], dict(zip(["system-a"], files[1:], strict=False)), task, options)
            assert len(run.tables["systems"])
            stored += 1
        if stored == runs:
            break
    assert stored == runs


def damaged_frame(clean, draw):
    table, column = clean.copy(), draw.choice(list(clean.columns))
    for _ in range(draw.randint(1, 2)):
        cells = table[column].tolist()
        cells[draw.randrange(len(cells))] = draw.choice(ODD_CELLS)
        changes = [
            lambda table, cells=cells: table.assign(**{column: pd.Series(cells, table.index, object)}),
            lambda table: table.assign(
                **{column: pd.Series([draw.choice(ODD_CELLS)] * len(table), table.index, object)}
            ),
            lambda table: table.sample(frac=draw.choice([0.5, 1]), random_state=draw.randrange(99)),
            lambda table: table.drop(table.index[draw.randrange(len(table))]),
        ]
        table = draw.choices(changes, [6, 1, 1, 1])[0](table)
    return draw.choices([table, table.drop(columns=column), table.rename(columns={column: 0})], [8, 1, 1])[0]


def frames_of(task):
    """Gold, and an output unless gold holds it."""
    words, texts = gold_of(first_sentences("udp")[0]), first_sentences(task)
    columns = ("sentence", "position", "form", "lemma", "upos", "feats", "head", "relation")
    plain = pd.DataFrame({name: getattr(words, name) for name in columns})
    table = partial(pd.read_csv, io.StringIO(texts[0]))
    make = {
        "ner": lambda: [plain.assign(tag=np.where(words.upos == "NOUN", "B-X", "O"))] * 2,
        "translation": lambda: [pd.DataFrame({"text": text.splitlines(), "id": range(8)}) for text in texts],
        "inflection": lambda: [table(sep="\t", names=["lemma", "form", "tags"])] * 2,
        "mqm": lambda: [table(sep="\t")],
        "esa": lambda: [
            table(header=None).rename(columns=str),
            pd.DataFrame({"text": texts[1].splitlines()}),
        ],
        "table": lambda: [table()],
    }
    return make[task]() if task in make else [plain] * 2


@pytest.mark.parametrize("runs", [40, RUNS[1]])
@pytest.mark.parametrize(
    "task", ["udp", "feats", "asr", "ner", "translation", "inflection", "mqm", "esa", "table"]
)
def test_frames(task, runs):
    draw, clean, scored = random.Random(task), frames_of(task), 0
    for run in range(runs):
        tables, side = list(clean), draw.randrange(len(clean))
        tables[side] = damaged_frame(tables[side], draw)
        lenient = run % 2 == 0 and task_named(task).options.honours_lenient
        with suppress(LingblameError):
            assert_sound(task, judge(task, *(Frame("frame", each) for each in tables), lenient=lenient))
            scored += 1
    assert 0 < scored < runs


@pytest.mark.parametrize("runs", RUNS)
def test_the_users_columns(runs):
    draw, words, read = random.Random(1), gold_of(first_sentences("udp")[0]), 0
    clean = pd.DataFrame({name: getattr(words, name) for name in ("sentence", "position", "form")})
    clean = clean.assign(sentence=words.sentence + 1, size=clean["form"].str.len() / 2, kind=words.upos)
    for run in range(runs):
        text = clean.to_csv(sep=draw.choice(",;\t"), index=False)
        with suppress(LingblameError):
            content = damaged(text, draw) if run % 2 else Frame("frame", damaged_frame(clean, draw))
            context = Context(words, inputs=[input_of(content, "columns")])
            columns = extract_columns([user_columns.USER_COLUMNS], context)
            assert all(len(each.values) == len(words) for each in columns.values())
            read += 1
    assert 0 < read < runs


@pytest.mark.parametrize("row", ["ev\tevler\tN;NOM;PL\n", "0\t1\tevler\tev\tNOUN\t_\tNumber=Plur\t_\n"])
def test_lexicons(row):
    draw = random.Random(1)
    for _ in range(100):
        data = damaged(row * 5, draw).encode()
        with suppress(LingblameError):
            assert len(parse_lexicon(data, "lexicon", lexicon_kind(data, "lexicon")).analyses)


@pytest.mark.parametrize("runs", RUNS)
def test_parameters(tmp_path, runs):
    draw, path = random.Random(1), tmp_path / "params.yaml"
    keys = [line for line in (ROOT / "params.yaml").read_text().splitlines() if "#" not in line]
    for _ in range(runs):
        path.write_text(damaged("\n".join(keys), draw), encoding="utf-8")
        with suppress(LingblameError):
            assert ("database",) in all_plans(read_study(path))
