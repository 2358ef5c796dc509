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


def kernels_in(folder):
    """A package with two kernels. Returns what runs one, and gives its value and the notices of compiling."""
    package = folder / "lingblame"
    shutil.copytree(ROOT / "stages/lingblame/support", package / "support", ignore=lambda *_: ["__pycache__"])
    (package / "__init__.py").write_text(
        "from lingblame.support.compiling import njit\n"
        "@njit()\ndef one(): return 1\n@njit()\ndef two(): return one() + 1"
    )
    (folder / "home").touch()
    environment = {"PYTHONPATH": str(folder), "HOME": str(folder / "home")}

    def call(name):
        printed = run(sys.executable, "-c", f"import lingblame; print(lingblame.{name}())", env=environment)
        return int(printed.stdout), printed.stderr.count("compiling")

    return call


def test_only_the_first_process_that_compiles_says_so(tmp_path):
    assert list(map(kernels_in(tmp_path), ["one", "two"])) == [(1, 1), (2, 0)]


def test_an_installation_with_nowhere_to_cache_compiles_anew_and_says_so(tmp_path):
    """Even root cannot make a folder where a file stands."""
    call = kernels_in(tmp_path)
    for folder in ("lingblame", "lingblame/support"):
        (tmp_path / folder / "__pycache__").touch()
    assert call("one") == (1, 1)
    assert [path.name for path in ROOT.glob("stages/**/*.py") if "cache=True" in path.read_text()] == [
        "compiling.py"
    ]
