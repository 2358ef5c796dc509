"""Exports as a paper gets them: through pdfLaTeX, and through a PDF viewer's renderer."""

import re
import shutil
import subprocess

import numpy as np
import pytest

# The page of ACL's style, in the wider of the two usual fonts.
_PREAMBLE = r"""
\documentclass[11pt, twocolumn]{article}
\usepackage[a4paper, margin=2.5cm, columnsep=0.6cm]{geometry}
\usepackage{booktabs, graphicx, natbib}
\begin{document}
"""
_FAULT = re.compile(r"Overfull \\[hv]box.*|.*Float too large.*|.*(?:Citation|Reference) .* undefined.*")
_BLOCK = 12


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")


def faults_in_a_paper(folder, *, cites=False):
    """What TeX complains of when all the folder's LaTeX files go into `paper.pdf`. It must compile."""
    require("pdflatex")
    paths = sorted(set(folder.glob("*.tex")) - {folder / "paper.tex"})
    assert paths
    lines = [_PREAMBLE, *(rf"\input{{{path.stem}}}\clearpage" for path in paths)]
    lines += [r"\bibliographystyle{plainnat}\bibliography{references}"] * cites
    (folder / "paper.tex").write_text("\n".join([*lines, r"\end{document}"]))
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    for command in [latex, ["bibtex"], latex, latex] if cites else [latex]:
        done = subprocess.run(
            [*command, "paper"], cwd=folder, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout[-2000:]
    return [fault for fault in _FAULT.findall(done.stdout) if cites or "undefined" not in fault]


def pixels_of(pdf):
    """At 96 dots to the inch, which is a browser's scale."""
    require("pdftoppm")
    image = subprocess.run(["pdftoppm", "-r", "96", pdf], capture_output=True, check=True).stdout
    _, size, _, colours = image.split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(colours, np.uint8).reshape(height, width, 3)


def text_of(pdf):
    require("pdftotext")
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, check=True, text=True).stdout


def difference(one, other):
    """The most that the mean colour of a small square differs, of 255. Renderers smooth edges differently."""
    rows, columns = (side // _BLOCK for side in one.shape[:2])
    change = (one.astype(float) - other)[: rows * _BLOCK, : columns * _BLOCK]
    return np.abs(change.reshape(rows, _BLOCK, columns, _BLOCK, 3).mean(axis=(1, 3))).max()
