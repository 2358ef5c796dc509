"""The training process: run this module with the arguments TRAIN DEV MODEL OPTIONS.

UDPipe logs from C++ straight to standard error, cannot be interrupted, and ends its process on some faults.
"""

import sys
from pathlib import Path
from typing import Any

from ufal.udpipe import InputFormat, ProcessingError, Sentence, Sentences, Trainer


def main(train: str, dev: str, model: str, options: str) -> None:
    error = ProcessingError()
    weights = Trainer.train("morphodita_parsito", _read(train), _read(dev), "none", "none", options, error)
    if error.occurred():
        sys.exit(error.message)
    Path(model).write_bytes(weights)


def _read(path: str) -> Any:
    reader = InputFormat.newConlluInputFormat()
    reader.setText(Path(path).read_bytes().decode())
    sentences, error = Sentences(), ProcessingError()
    while reader.nextSentence(sentence := Sentence(), error):
        sentences.append(sentence)
    if error.occurred():
        sys.exit(error.message)
    return sentences


if __name__ == "__main__":
    main(*sys.argv[1:])
