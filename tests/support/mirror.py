"""Real data and published figures, found through LINGBLAME_MIRROR. Tests skip where they are absent."""

import os
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.formats.text import Text

GOLD_TEAM = "00-gold-standard"


def mirror_path(relative=""):
    root = os.environ.get("LINGBLAME_MIRROR")
    if not root or not Path(root, relative).exists():
        pytest.skip(f"needs {relative or 'real data'} in the folder that LINGBLAME_MIRROR names")
    return Path(root, relative)


def expected(name):
    """A table of published figures, from the folder `expected` beside the mirror."""
    return pd.read_csv(
        mirror_path(f"../expected/{name}.tsv"), sep="\t", keep_default_na=False, na_values=[""]
    )


def ud_path(release, treebank, split):
    """For example ("r1.3", "tr", "dev") or ("r2.2", "tr_imst", "test")."""
    found = list(mirror_path(f"ud/{release}").glob(f"*/{treebank}-ud-{split}.conllu*"))
    if not found:
        pytest.skip(f"the mirror has no {split} file of {treebank} in {release}")
    return found[0]


def ud(release, treebank, split):
    return read_conllu(ud_path(release, treebank, split))


def conll2018(treebank):
    """The gold text of a CoNLL 2018 treebank, and the submissions by team."""
    with tarfile.open(mirror_path(f"conll2018/{treebank}.tar.xz")) as archive:
        texts = {
            member.name.split("/")[1]: Text.of(archive.extractfile(member).read().decode(), member.name)
            for member in archive
            if member.isfile()
        }
    return texts.pop(GOLD_TEAM), texts
