import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.systems.answers import plain_conllu
from support.workspace import EXAMPLES


@pytest.fixture(scope="session")
def train_udpipe():
    """From a corpus and a path to a small model that tokenises, tags and parses."""
    udpipe = pytest.importorskip("ufal.udpipe")

    def train(corpus, path, tokenizer="model=generic"):
        reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText(plain_conllu(corpus))
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.append(sentence)
        options = (tokenizer, "iterations=1", "iterations=2;hidden_layer=30")
        path.write_bytes(udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options))
        return path

    return train


@pytest.fixture(scope="session")
def udpipe_model(train_udpipe, tmp_path_factory):
    train = read_conllu(EXAMPLES / "treebank.conllu").select(range(40))
    return train_udpipe(train, tmp_path_factory.mktemp("udpipe") / "toy.udpipe")
