"""Stage `tagger`: fetch or train the tagger of a language."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import uuid4

from lingblame.features.language_codes import language_code
from lingblame.sources.fetch import Fetcher
from lingblame.sources.source import Source
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder
from lingblame.systems.tagger_files import published_model, save_model, save_system, save_trained

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class TaggerPlan:
    model: Source | None
    train: tuple[Source, ...]
    dev: tuple[Source, ...]
    options: str | None
    system: str | None
    signature: str


def plans(study: "Study") -> Plans[TaggerPlan]:
    return {
        (key,): TaggerPlan(
            published_model(language_code(key)) if each.udpipe else each.model,
            each.train,
            each.dev,
            each.options,
            each.live,
            # Where it cannot be known whether a model has changed, it is run every time.
            (each.signature or uuid4().hex) if each.live else "",
        )
        for key, each in study.taggers.items()
    }


def run(workspace: Workspace, key: str) -> None:
    plan = read_plan(workspace, TaggerPlan, "tagger", key)
    fetcher = Fetcher(workspace.checksums)
    with atomic_folder(workspace.taggers / key) as folder:
        if plan.system:
            save_system(folder, plan.system, plan.signature)
        elif plan.model:
            save_model(folder, fetcher.one(plan.model).as_input("tagger"))
        else:
            train, dev = (
                [fetcher.one(each).as_input("tagger") for each in part] for part in (plan.train, plan.dev)
            )
            save_trained(folder, train, dev, plan.options)
