"""Real text for language models, and bits with planted costs."""

import numpy as np
import pandas as pd

from lingblame.formats.conllu import read_conllu
from lingblame.formats.treebanks import with_metadata
from support.mirror import ud_path


def english_sample():
    """Every fifth document of UD 2.16's EWT test set, which has 4,924 written words."""
    corpus = with_metadata(read_conllu(ud_path("r2.16", "en_ewt", "test")))
    chosen = pd.factorize(corpus.metadata["document"])[0] % 5 == 0
    return "".join("\n".join(corpus.blocks[each].lines) + "\n\n" for each in np.flatnonzero(chosen))


def bits_table(words, bits):
    return pd.DataFrame({"sentence": words.sentence + 1, "position": words.position, "bits": bits})
