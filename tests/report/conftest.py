"""Three reports from the real pipeline, on the synthetic examples, and a browser without a network."""

import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import lingblame
from lingblame.report.site import write_site
from report import samples
from report.browser import Browser
from support.workspace import EXAMPLES, run_in_process


@dataclass(frozen=True)
class Report:
    folder: Path
    results: lingblame.Results

    def html(self, page="index.html"):
        return (self.folder / page).read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """The first run of a parser developer: a fails on genitive plurals, and b on datives."""
    folder = tmp_path_factory.mktemp("pair")
    systems = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    return Report(folder, lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems, folder))


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Right-to-left sentences, in which words, relations and names try to be code."""
    folder = tmp_path_factory.mktemp("hostile")
    gold, systems = samples.write_hostile(folder)
    return Report(folder / "out", lingblame.analyze(gold, systems, folder / "out"))


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Both studies in five languages, and corpora with noise, with gaps and with another task."""
    folder = tmp_path_factory.mktemp("study")
    samples.write_study(folder, sys.executable)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        results = run_in_process(folder)
    write_site(results, folder / "reports")
    return Report(folder / "reports", results)


@pytest.fixture(scope="session")
def _chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(_chromium):
    yield _chromium
    assert _chromium.complaints() == []
