"""Stage `tagger`: fetch or train the UDPipe model of a language."""

import json
import shutil

from lingblame.features.tagging import DEFAULT_OPTIONS, train_tagger
from lingblame.files import whole_folder
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.corpus import Corpus, concatenate
from lingblame.pipeline.inputs import Input
from lingblame.pipeline.plans import TaggerPlan, read_plan
from lingblame.pipeline.workspace import Workspace
from lingblame.progress import progress_bar
from lingblame.sources.fetch import Fetcher


def run(workspace: Workspace, key: str) -> None:
    plan = read_plan(workspace, TaggerPlan, "tagger", key)
    fetcher = Fetcher(workspace.checksums)
    model, train, dev = (
        [Input.of("tagger", fetcher.one(source)) for source in sources]
        for sources in ([plan.model] if plan.model else [], plan.train, plan.dev)
    )
    with whole_folder(workspace.taggers / key) as folder:
        if model:
            shutil.copyfile(model[0].path, folder / "model.udpipe")
            description = f"UDPipe model {model[0].name}"
        else:
            corpus = _read(train)
            with progress_bar(f"Training a tagger on {len(corpus):,} words"):
                trained = train_tagger(corpus, _read(dev) if dev else None, plan.options or DEFAULT_OPTIONS)
            (folder / "model.udpipe").write_bytes(trained)
            description = f"UDPipe trained on {len(corpus):,} words of {corpus.name}"
        about = {
            "description": description,
            "sources": [file.provenance() for file in (*model, *train, *dev)],
        }
        (folder / "about.json").write_bytes(json.dumps(about, indent=1).encode())


def _read(files: list[Input]) -> Corpus:
    return concatenate([parse_conllu(file.read()) for file in files])
