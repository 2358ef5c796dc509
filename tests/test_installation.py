"""lingblame as users install it: outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import sys
import sysconfig

import pytest

from support.workspace import EXAMPLES, ROOT, run

PARAMS = "corpora:\n  toy: {language: qaa, gold: gold.conllu, systems: {a: system-a.conllu}}\n"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository with what git would hold of the package."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(
        ROOT / "stages", folder / "stages", symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", ".gitignore", "dvc.yaml"):
        shutil.copyfile(ROOT / name, folder / name)
    author = ["-c", "user.name=tester", "-c", "user.email=tester@example.org"]
    for arguments in (["init"], ["add", "--all"], [*author, "commit", "--message", "Release"]):
        run("git", *arguments, cwd=folder)
    return folder


def install(source, folder):
    """A new environment, which borrows the dependencies of this one. Return its package folder."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-deps", source)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages / "lingblame"


def contents(package):
    files = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package): path.read_bytes() for path in files}


@pytest.mark.slow
def test_a_wheel_and_a_git_url_give_a_working_product(checkout, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout)
    package = install(next(tmp_path.glob("*.whl")), tmp_path / "wheel")
    from_git = install(f"git+{checkout.as_uri()}", tmp_path / "git")
    assert contents(package) == contents(from_git) == contents(checkout / "stages/lingblame")

    environment = os.environ | {"PATH": f"{tmp_path / 'wheel/bin'}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONPATH", None)
    study = tmp_path / "w"
    run("lingblame", "init", study, env=environment)
    shutil.copytree(EXAMPLES / "udp", study, dirs_exist_ok=True)
    (study / "params.yaml").write_text(PARAMS)
    run("dvc", "repro", cwd=study, env=environment)
    assert (study / "reports/index.html").is_file()
    files = ["--gold", "gold.conllu", "--system", "system-a.conllu", "--out", tmp_path / "out"]
    assert "system-a" in run("lingblame", "analyze", *files, cwd=study, env=environment).stdout

    # An upgrade.
    with (package / "report/site.py").open("a") as code:
        code.write("\n")
    printed = run("dvc", "repro", cwd=study, env=environment).stdout
    assert [line for line in printed.splitlines() if "Running stage" in line] == [
        "Running stage 'plan':",
        "Running stage 'report':",
    ]


def test_an_installation_with_nowhere_to_cache_compiles_anew_and_says_so(tmp_path):
    """Even root cannot make a folder where a file stands."""
    (tmp_path / "lingblame").mkdir()
    shutil.copy(ROOT / "stages/lingblame/support/compiling.py", tmp_path / "lingblame")
    (tmp_path / "lingblame/__init__.py").write_text(
        "from lingblame.compiling import njit\n@njit()\ndef one(): return 1"
    )
    (tmp_path / "lingblame/__pycache__").touch()
    (tmp_path / "home").touch()
    environment = {"PYTHONPATH": str(tmp_path), "HOME": str(tmp_path / "home")}
    printed = run(sys.executable, "-c", "import lingblame; print(lingblame.one())", env=environment)
    assert (printed.stdout, printed.stderr.count("compiling")) == ("1\n", 1)
    assert [path.name for path in ROOT.glob("stages/**/*.py") if "cache=True" in path.read_text()] == [
        "compiling.py"
    ]
