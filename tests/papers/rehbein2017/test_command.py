import json
import shlex
import sys
import tempfile

import pytest
from pydantic import ValidationError

from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.text import Text
from lingblame.papers.rehbein2017.parsers.settings import CommandSettings
from lingblame.papers.rehbein2017.parsers.training import train_parser
from lingblame.support.errors import LingblameError
from lingblame.systems.commands import split_command
from support.samples import conllu_text, corpus_of

TRAIN, DEV = "we/PRON/2/nsubj go/VERB/0/root", "stop/VERB/0/root"
INPUT = (
    "# tree = (Haus im)\n"
    "1-2\timHaus\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tim\tin\tADP\tAPPR\tCase=Dat\t{}\t2:case\tHead=2\n"
    "1.1\tist\tsein\tAUX\t_\t_\t_\t_\t2:cop\t_\n"
    "2\tHaus\tHaus\tNOUN\tNN\t_\t{}\t0:root\t_\n\n"
)
GOLD = parse_conllu(Text.of(INPUT.format("2\tcase", "0\troot")))
ANSWER = "im/X/0/root Haus/X/1/dep"


def parse_with(tmp_path, body, arguments=""):
    script = tmp_path / "my parser.py"
    script.write_text(
        "import json, sys\nfrom pathlib import Path\n"
        "source, output = map(Path, sys.argv[1:3])\n"
        f"print('last words', file=sys.stderr)\nprint('chatter')\n{body}\n"
    )
    command = f"{shlex.join([sys.executable, str(script)])} {{input}} {{output}} {arguments}"
    return train_parser(CommandSettings(command=command), corpus_of(TRAIN), corpus_of(DEV), seed=7).parse(
        GOLD
    )


def writes(*sentences):
    return f"output.write_text({conllu_text(*sentences)!r})"


def test_the_command_sees_no_gold_tree_and_gives_only_its_trees(tmp_path, monkeypatch, capfd):
    scratch, record = tmp_path / "a b", tmp_path / "record.json"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    body = (
        "files = [Path(path).read_text() for path in (source, *sys.argv[3:5])]\n"
        f"Path({str(record)!r}).write_text(json.dumps(files + sys.argv[5:]))\n{writes(ANSWER)}"
    )
    parsed = parse_with(tmp_path, body, "{train} {dev} --seed={seed} '$HOME > {{x}}'")
    assert json.loads(record.read_text()) == [
        "1\tim\tin\tADP\tAPPR\tCase=Dat\t_\t_\t_\t_\n2\tHaus\tHaus\tNOUN\tNN\t_\t_\t_\t_\t_\n\n",
        conllu_text(TRAIN),
        conllu_text(DEV),
        "--seed=7",
        "$HOME > {x}",
    ]
    assert format_conllu(parsed) == INPUT.format("0\troot", "1\tdep")
    assert capfd.readouterr() == ("", "")
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"{writes(ANSWER)}\nsys.exit(3)", "exited with status 3"),
        ("pass", "wrote no file"),
        ("output.touch()", "holds no sentence"),
        ("output.write_text(source.read_text())", "HEAD is missing"),
        (writes("im/X/0/root"), "has 1 words"),
        (writes("im/X/0/root haus/X/1/dep"), "line 2: has 'haus' as word 2, where <text>, line 5"),
        (writes("im/X/0/root", "Haus/X/0/root"), "has 'Haus' as word 1"),
        (writes("im/X/0/root Haus/X/3/dep"), "past the last word"),
    ],
)
def test_a_fault_is_reported_with_the_end_of_standard_error(tmp_path, body, cause):
    with pytest.raises(LingblameError, match=f"(?s){cause}.*last words$"):
        parse_with(tmp_path, body)


@pytest.mark.parametrize(
    ("template", "arguments"),
    [
        (r"C:\Python311\python.exe .\tools\new.py", [r"C:\Python311\python.exe", r".\tools\new.py"]),
        (
            r'"C:\Program Files\p.exe" --model=D:\m\{seed}',
            [r"C:\Program Files\p.exe", r"--model=D:\m\{seed}"],
        ),
        (r"\\server\share\p.exe --in=\\host\x", [r"\\server\share\p.exe", r"--in=\\host\x"]),
        (r"C:\\tools\\p.exe 'C:\my tools\'", [r"C:\tools\p.exe", "C:\\my tools\\"]),
        (r'my\ parser "say \"hi\"" #1', ["my parser", 'say "hi"', "#1"]),
    ],
)
def test_windows_paths_and_posix_escapes_both_survive_splitting(template, arguments):
    assert split_command(template) == arguments


def test_a_long_log_is_cut(tmp_path):
    with pytest.raises(LingblameError, match=r"9999$") as caught:
        parse_with(tmp_path, "print(*range(10000), sep='\\n', file=sys.stderr)")
    assert len(str(caught.value).splitlines()) < 20


def test_a_missing_program_is_reported(tmp_path):
    settings = CommandSettings(command=f"{shlex.quote(str(tmp_path / 'absent'))} {{input}} {{output}}")
    with pytest.raises(LingblameError, match="absent' cannot be run"):
        train_parser(settings, GOLD, GOLD, seed=1).parse(GOLD)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run {input} {output} {model}", "{model} is none of"),
        ("run {input} {output} {}", "{} is none of"),
        ("run {input} {output} {train.parent}", "{train.parent} is none of"),
        ("run {input} {output} {seed:03}", "{seed:03} is none of"),
        ("run {input} {output} {", "Single '{'"),
        ("run {input} '{output}", "No closing quotation"),
        ("run {train} {input}", "must read"),
    ],
)
def test_a_faulty_template_is_refused_with_the_settings(command, cause):
    with pytest.raises(ValidationError) as caught:
        CommandSettings(command=command)
    assert cause in str(caught.value)
