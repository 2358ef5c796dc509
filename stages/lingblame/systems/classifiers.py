"""A classifier of whole texts as a system: a model of Hugging Face, or a Python function."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from pandas.api.types import is_scalar

from lingblame.core.corpus import Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.item_rows import PARTS
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes
from lingblame.support.wording import counted
from lingblame.systems.huggingface import ClassifierCheckpoint, window_size
from lingblame.systems.runs import Batch, run_batches

_TEXTS_AT_ONCE = 32

Texts = Sequence[Sequence[str]]
"""Each is one text, or several that go together, as a premise and a hypothesis do."""


@dataclass(frozen=True)
class TextClassifier(ClassifierCheckpoint):
    head, kind = "SequenceClassification", "text classifier"

    def check_labels(self, config: Any) -> None:
        if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
            raise LingblameError(
                f"{self.name}: does not choose one label for a text; give its scores as a table"
            )

    def predict(self, texts: Texts) -> list[dict[str, Any]]:
        """Texts are run one by one, since padding needs a token that some models lack."""
        import torch

        tokenizer, model = self._parts
        size, answers = window_size(tokenizer, model.config), []
        for parts in texts:
            if len(parts) > 2:
                raise LingblameError("it takes one text or two, and the option text names more")
            encoded = tokenizer(*parts, truncation=True, max_length=size, return_tensors="pt")
            with torch.inference_mode():
                chosen = int(model(**encoded.to(model.device)).logits.argmax())
            is_cut = len(tokenizer(*parts, truncation=True, max_length=size + 1)["input_ids"]) > size
            answers.append({"prediction": model.config.id2label[chosen], "is_truncated": is_cut})
        return answers


@dataclass(frozen=True)
class TextFunction:
    """It gets a list of strings, or of tuples of them. It may hold any state, so it has no signature."""

    function: Callable[[list[Any]], Any]
    signature = ""

    def load(self) -> None:
        pass

    def predict(self, texts: Texts) -> list[dict[str, Any]]:
        answer = self.function([tuple(parts) if len(parts) > 1 else parts[0] for parts in texts])
        answers = [answer] if is_scalar(answer) else answer.tolist() if hasattr(answer, "tolist") else answer
        labels = [each["label"] if isinstance(each, Mapping) else each for each in answers]
        if len(labels) != len(texts):
            raise LingblameError(
                f"it gives {counted(len(labels), 'label')} for {counted(len(texts), 'text')}"
            )
        if odd := [
            each for each in labels if not is_scalar(each) or (isinstance(each, float) and each % 1 > 0)
        ]:
            raise LingblameError(f"it answers {odd[0]!r:.60}, which is no label")
        return [{"prediction": each.item() if hasattr(each, "item") else each} for each in labels]


@dataclass(frozen=True)
class Classifier:
    name: str
    model: TextClassifier | TextFunction

    def output(self, items: Corpus) -> Input:
        """A table with a row for each item, in their order."""
        texts = items.extra[PARTS].tolist()

        def batch(start: int) -> Batch:
            own = texts[start : start + _TEXTS_AT_ONCE]
            words = sum(len(part.split()) for parts in own for part in parts)
            key = json.dumps(["classes", own]).encode()
            return Batch(key, range(start, start + len(own)), words, partial(_answer, own))

        def blame(part: range, cause: str) -> LingblameError:
            return items.error(part.start, f"{self.name} fails on {items.form[part.start][:60]!r}: {cause}")

        answers = run_batches(
            self.name, self.model, list(map(batch, range(0, len(texts), _TEXTS_AT_ONCE))), blame
        )
        table = pd.DataFrame([row for answer in answers for row in json.loads(answer)], dtype=object)
        digest = hash_bytes(b"".join(answers))
        return Input("system", self.name, self.name, digest, Frame(self.name, table), from_model=True)


def _answer(texts: Texts, model: TextClassifier | TextFunction, part: range) -> bytes:
    return json.dumps(model.predict(texts[part.start : part.stop])).encode()


def classifier_of(kind: str, source: Any) -> TextClassifier | TextFunction:
    return TextClassifier(source) if kind == "hf" else TextFunction(source)
