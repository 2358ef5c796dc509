"""The files of sclite, NeMo and fairseq, and transcripts that are not cut as the reference is."""

import json
import random
import re
import shutil
import subprocess

import jiwer
import pytest

from lingblame.support.errors import LingblameError
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.texts import judge, notes, scores, survivors

STM = """\
;; LABEL "F" "Female" "Female talkers"
call A ann 0.5 2.0 <O,F> good { morning / day / @ } bob
call A ann 2.0 4.0 IGNORE_TIME_SEGMENT_IN_SCORING
call A ann 5.0 7.0 <O,F> see you;tag soon
call B bob 1.0 3.0 hello there
"""
CTM = """\
;; words
call a 0.1 0.3 GOOD 0.9
call a 1.7 0.4 BOB 0.9
call a 1.9 0.4 COUGH 0.1
call a 4.2 0.3 SEE 0.9
call a * * <ALT_BEGIN>
call a 5.5 0.3 EWE 0.5
call a * * <ALT>
call a 5.5 0.3 YOU 0.5
call a * * <ALT_END>
call a 9.0 0.3 MOON 0.9
call b 1.2 0.3 HELLO 0.9
"""
SAID = ["the tide comes in at noon", "bring both boats ashore", "we leave before dusk"]
HEARD = "the tide comes at noon ring both boats a shore we leave before dusk now"


def test_words_go_to_segments_by_their_midpoints():
    gold, result = judge("asr", STM, CTM)
    assert result.counts["wer"].tolist() == [[0, 2], [1, 3], [1, 2]]
    assert gold.form[result.items.wrong].tolist() == ["soon", "there"]
    assert result.counts["wer_sclite"].tolist() == result.counts["wer"].tolist()


def test_each_output_takes_its_own_alternative():
    outputs = {"short": "we will go (u1)", "long": "uh we are going to go (u1)", "wrong": "we are go (u1)"}
    corpus = tabulated("{ uh / um / @ } we { will / { are / were } going to } go (u1)", outputs, "asr").corpus
    found = {name: each.evaluation for name, each in corpus.outputs.items()}
    assert {name: each.counts["wer"].tolist() for name, each in found.items()} == {
        "short": [[0, 3]],
        "long": [[0, 6]],
        "wrong": [[1, 3]],
    }
    assert (found["wrong"].items.in_budget.sum(), found["wrong"].items.lost.sum()) == (3, 1)


def test_braces_without_a_slash_are_words():
    assert judge("asr", "{NOISE} { a / b } and/or (u1)", "a (u1)", normalize=False)[0].form.tolist() == [
        "{NOISE}",
        "a",
        "and/or",
    ]


@pytest.mark.parametrize(
    ("reference", "output", "message"),
    [
        (STM + "call B bob 4.0\n", CTM, "ref, line 6: is no line of STM"),
        (STM, CTM + "call a 9.5 two words more\n", "hyp, line 13: is no line of CTM"),
        (
            STM,
            CTM.replace("call b", "call 2"),
            "line 12: the recording and channel call 2 is not in ref.*--lenient",
        ),
        (STM, CTM.replace("call a * * <ALT_END>\n", ""), "ends before <ALT_END>"),
        (STM.replace(" }", ""), CTM, "ref, line 2: an alternation lacks its closing brace"),
        ("\n".join(SAID), SAID[0], "has 1 utterance, but ref has 3"),
        ("\n".join(SAID), HEARD.replace("boats ", "boats\n"), "long_form=true"),
    ],
)
def test_refusals(reference, output, message):
    with pytest.raises(LingblameError, match=message):
        judge("asr", reference, output)


def manifest(*records):
    return "\n".join(map(json.dumps, records))


TIMED = "".join(f"talk 1 ann {3 * index}.0 {3 * index + 2}.5 {text}\n" for index, text in enumerate(SAID))


@pytest.mark.parametrize(
    ("reference", "output", "options"),
    [
        ("\n".join(SAID), HEARD, {}),
        (" ".join(SAID), HEARD.replace("boats ", "boats\n"), {}),
        ("\n".join(SAID), HEARD.replace("boats ", "boats\n"), {"long_form": True}),
        (TIMED, HEARD, {}),
        (
            TIMED,
            "talk 1 x 5.1 9.0 {1}\ntalk 1 x 0.2 5.0 {0}".format(*HEARD.split(" boats ")).replace(
                "both", "both boats"
            ),
            {},
        ),
        (
            manifest(*({"audio_filepath": "a.wav", "offset": at, "text": SAID[at]} for at in (2, 0, 1))),
            manifest({"audio_filepath": "a.wav", "pred_text": HEARD}),
            {},
        ),
    ],
)
def test_a_whole_recording_has_the_edits_of_the_joined_reference(reference, output, options):
    found = scores("asr", reference, output, **options)
    assert found["wer"] == found["wer_verbatim"] == pytest.approx(100 * jiwer.wer(" ".join(SAID), HEARD))


def test_a_long_transcript_is_cut_where_the_reference_is():
    assert judge("asr", "\n".join(SAID), HEARD)[1].counts["wer"].tolist() == [[1, 6], [3, 4], [1, 4]]


@pytest.mark.parametrize(
    ("reference", "output", "counts"),
    [("csrnab.ref", "csrnab.hyp", [169, 1406]), ("lvc_ref.stm", "lvc_hyp.ctm", [937, 1779])],
)
def test_sclites_figures_for_its_own_files(reference, output, counts):
    files = (mirror_path(f"toolkits/sctk/{name}.xz") for name in (reference, output))
    assert judge("asr", *files)[1].counts["wer_sclite"].sum(axis=0).tolist() == counts


@pytest.mark.skipif(not shutil.which("sclite"), reason="needs NIST's sclite on the PATH")
def test_each_utterance_has_sclites_edits(tmp_path):
    dice = random.Random(1)
    for name in ("ref", "hyp"):
        lines = (
            f"{' '.join(dice.choices('abcdef', k=dice.randint(1, 12)))} (s-{each:04})\n"
            for each in range(1000)
        )
        (tmp_path / name).write_text("".join(lines))
    command = ["sclite", "-r", "ref", "-h", "hyp", "-i", "rm", "-o", "pralign", "stdout"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    edits = [sum(map(int, each)) for each in re.findall(r"#I\) \d+ (\d+) (\d+) (\d+)", printed)]
    assert judge("asr", tmp_path / "ref", tmp_path / "hyp")[1].counts["wer_sclite"][:, 0].tolist() == edits


LOG = """\
2024-01-01 | INFO | loading model
S-1\tzwei Hunde
T-1\ttwo dogs
H-1\t-0.5\ttwo do@@ gs
D-1\t-0.5\ttwo dogs
P-1\t-0.1 -0.2
H-1\t-0.9\ttwo cats
D-1\t-0.9\ttwo cats
S-0\tein großes Haus
T-0\ta big house
H-0\t-1e-05\ta large house
D-0\t-1e-05\ta large house
Generate test with beam=5: BLEU4 = 0.00
"""


@pytest.mark.parametrize("reference", [LOG, "a big house\ntwo dogs", "id\tref\nx\ta big house\ny\ttwo dogs"])
def test_a_log_of_fairseq_gives_its_best_outputs_in_the_order_of_their_ids(reference):
    assert scores("translation", reference, LOG) == scores(
        "translation", "a big house\ntwo dogs", "a large house\ntwo dogs"
    )


@pytest.mark.slow
def test_a_real_log_of_fairseq():
    path = mirror_path("toolkits/fairseq/generate-test.txt.xz")
    assert re.search(
        r"chrF 26.49 and BLEU [\d.]+ would be chrF 27.20", notes(judge("translation", path, path)[1])
    )


@pytest.mark.parametrize(
    ("task", "texts"), [("asr", (STM, CTM)), ("asr", (TIMED, HEARD)), ("translation", (LOG, LOG))]
)
def test_damaged_files_are_read_or_refused(task, texts):
    assert 0 < survivors(lambda *texts: judge(task, *texts, lenient=len(texts[1]) % 2), *texts) < 200
