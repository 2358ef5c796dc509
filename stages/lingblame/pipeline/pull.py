"""Stage `pull`: fetch and verify the files of a group.

Treebanks and system outputs are separate outputs, so that a new system retrains no parser.
"""

from lingblame.errors import LingblameError
from lingblame.files import whole_folder
from lingblame.pipeline.inputs import Input, write_inputs
from lingblame.pipeline.plans import PullCorpus, PullPlan, read_plan
from lingblame.pipeline.workspace import Workspace
from lingblame.progress import progress_bar
from lingblame.sources.fetch import Fetcher


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, PullPlan, "pull", group)
    fetcher = Fetcher(workspace.checksums)
    with (
        whole_folder(workspace.treebank(group)) as treebanks,
        whole_folder(workspace.systems(group)) as systems,
        progress_bar("Fetching") as advance,
    ):
        for done, (name, corpus) in enumerate(plan.corpora.items()):
            advance(done, len(plan.corpora))
            roles = corpus.treebank.items()
            files = [Input.of(role, fetcher.one(source)) for role, sources in roles for source in sources]
            write_inputs(treebanks / name, files)
            write_inputs(systems / name, _outputs(corpus, fetcher))


def _outputs(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    outputs = {name: Input.of("system", fetcher.one(source), name) for name, source in corpus.systems.items()}
    for pattern in corpus.submissions:
        for file in fetcher.all(pattern):
            if other := outputs.get(file.system):
                raise LingblameError(f"two systems are named {file.system}: {other.name} and {file.name}")
            outputs[file.system] = Input.of("submission", file, file.system)
    return list(outputs.values())
