"""What `diagnose` needs beyond the judged outputs: seeds, training data and the way back to UD."""

from dataclasses import dataclass
from functools import cached_property

from lingblame.formats.conllu import read_conllu
from lingblame.formats.corpus import Corpus
from lingblame.pipeline.inputs import read_inputs
from lingblame.pipeline.judged import Judged
from lingblame.pipeline.plans import DiagnoseCorpus
from lingblame.pipeline.splits import read_splits
from lingblame.pipeline.workspace import Workspace, part_file
from lingblame.schemes.encodings import convert_back
from lingblame.schemes.names import ORIGINAL
from lingblame.stats.seed_groups import Groups
from lingblame.store.tables import read_table
from lingblame.tasks import udp
from lingblame.tasks.evaluation import Evaluation, Rules


@dataclass(frozen=True)
class ParserRuns:
    workspace: Workspace
    group: str
    corpus: str
    plan: DiagnoseCorpus
    judged: Judged

    def by_system(self) -> Groups:
        """The seeds of each parser and encoding, under the name of the first. A given output stands alone."""
        trained = {seeds[0]: seeds for encodings in self._trained.values() for seeds in encodings.values()}
        given = {name: [name] for name, system in self.judged.systems.items() if system.parser is None}
        return dict(sorted((trained | given).items()))

    def by_encoding(self) -> dict[str, Groups]:
        """The seeds of each encoding, for each parser that was trained on several."""
        return {parser: encodings for parser, encodings in self._trained.items() if len(encodings) > 1}

    def in_original(self, name: str, part: str) -> Evaluation:
        """Judge a run's `dev` or `test` output against the original gold."""
        system = self.judged.systems[name]
        folder = self.workspace.parses(self.group, str(system.parser))
        parsed = read_conllu(part_file(folder, self.corpus, name, part), name)
        restored = convert_back(parsed, system.encoding, self._ud_version)
        return udp.compare(self._gold[part], restored, Rules(ignore=frozenset(self.plan.ignore)))

    def training_forms(self, name: str) -> frozenset[str]:
        """What a run was trained on. For a given output, the corpus's training data, if it declares any."""
        if self.judged.systems[name].parser:
            return self._forms_of_runs
        return self._declared_forms if self.plan.has_training_data else frozenset()

    @cached_property
    def _trained(self) -> dict[str, dict[str, list[str]]]:
        parsers: dict[str, dict[str, list[str]]] = {}
        for name, system in sorted(
            self.judged.systems.items(), key=lambda item: (item[1].seed or 0, item[0])
        ):
            if system.parser:
                parsers.setdefault(system.parser, {}).setdefault(system.encoding, []).append(name)
        return parsers

    @cached_property
    def _ud_version(self) -> int:
        splits = read_table(self.workspace.tables("convert", self.group) / self.corpus, "splits")
        return int(splits["ud_version"].iloc[0])

    @cached_property
    def _gold(self) -> dict[str, Corpus]:
        return {part: self._read_original(part) for part in ("dev", "test")}

    @cached_property
    def _forms_of_runs(self) -> frozenset[str]:
        return frozenset(self._read_original("train").form.tolist())

    @cached_property
    def _declared_forms(self) -> frozenset[str]:
        files = read_inputs(self.workspace.treebank(self.group) / self.corpus)
        train = read_splits(files, self.plan.split_by).train
        return frozenset(() if train is None else train.form.tolist())

    def _read_original(self, part: str) -> Corpus:
        return read_conllu(part_file(self.workspace.encodings(self.group), self.corpus, ORIGINAL, part))
