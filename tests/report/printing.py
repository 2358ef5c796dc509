"""Exports as a paper gets them: through pdfLaTeX, and through a PDF viewer's renderer."""

import re
import shutil
import subprocess

import numpy as np
import pytest

_PREAMBLE = r"""
\documentclass[11pt]{article}
\usepackage[a4paper, textwidth=1pt]{geometry}
\usepackage{booktabs, longtable}
\parindent=0pt
\begin{document}
"""
_BLOCK = 12


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")


def widths_in_latex(tables, folder):
    """The points that each table takes in an A4 paper, by TeX's own measure. It must compile."""
    require("pdflatex")
    lines = [_PREAMBLE]
    for number, text in enumerate(tables.values()):
        (folder / f"{number}.tex").write_text(text, encoding="utf-8")
        # In a text block of 1pt everything is overfull, and TeX says by how much.
        lines += [rf"\typeout{{TABLE}}{{\input{{{number}}}\par}}\clearpage"]
    (folder / "paper.tex").write_text("\n".join([*lines, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode"]
    done = subprocess.run([*command, "paper"], cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    logs = done.stdout.split("\nTABLE\n")[1:]
    excesses = (re.findall(r"Overfull \\hbox \(([\d.]+)pt too wide", log) for log in logs)
    return {name: 1 + max(map(float, each)) for name, each in zip(tables, excesses, strict=True)}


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
