import gzip
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lingblame.formats.text import read_bytes
from lingblame.sources.fetch import Fetcher
from lingblame.sources.source import Source
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from support.file_server import tar, zipped
from support.workspace import run

DATA = b"some text\n" * 1000
SHA256 = hashlib.sha256(DATA).hexdigest()


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Fetch a source with a new fetcher, and give each file's content by system."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LINGBLAME_MIRROR", raising=False)

    def fetch(**source):
        files = Fetcher(tmp_path / "checksums.json").all(Source(**source))
        return {file.system: read_bytes(file.path, "fetched") for file in files}

    return fetch


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives its `replies` in turn, and then repeats the last."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = httpd.replies[min(httpd.requests, len(httpd.replies) - 1)]
            httpd.requests += 1
            status, body = (
                (reply, b"") if isinstance(reply, int) else (200, DATA if reply == "cut" else reply)
            )
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:100] if reply == "cut" else body)

        def log_message(self, *arguments):
            pass

    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.requests, httpd.url = 0, f"http://127.0.0.1:{httpd.server_port}/file.tgz"
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield httpd
        httpd.shutdown()


def downloads(tmp_path):
    return list((tmp_path / "cache" / "downloads").glob("*"))


@pytest.mark.parametrize("first", [302, 500, "cut"])
def test_a_download_survives_a_redirect_or_a_passing_fault(fetch, server, first):
    server.replies = [first, DATA]
    assert fetch(url=server.url, sha256=SHA256) == {"": DATA}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (404, "download failed: 404"),
        (500, "download failed: 500"),
        ("cut", "download failed"),
        (b"\n<!DOCTYPE html><p>Sign in", "sent a web page"),
        (b" \n", "sent an empty file"),
        (b"no archive", "no readable zip or tar archive"),
        (tar({"a": DATA})[:150], "no readable zip or tar archive"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(fetch, server, tmp_path, reply, message):
    server.replies = [reply]
    with pytest.raises(LingblameError, match=message):
        fetch(url=server.url, member="a")
    assert not downloads(tmp_path)
    assert not (tmp_path / "checksums.json").exists()
    server.replies = [tar({"a": DATA})]
    assert fetch(url=server.url, member="a") == {"": DATA}


def test_an_archive_is_fetched_and_unpacked_once(fetch, server, monkeypatch):
    server.replies = [tar({"a": b"1", "b": b"2"})]
    assert fetch(url=server.url, member="a") == {"": b"1"}
    monkeypatch.delattr("lingblame.sources.fetch._members")
    assert fetch(url=server.url, member="b") == {"": b"2"}
    assert server.requests == 1


def test_the_first_download_is_pinned(fetch, server, tmp_path):
    server.replies = [DATA, b"changed"]
    fetch(url=server.url)
    assert json.loads((tmp_path / "checksums.json").read_text()) == {server.url: SHA256}
    downloads(tmp_path)[0].unlink()
    with pytest.raises(LingblameError, match="has changed since its first download"):
        fetch(url=server.url)


def test_checksums(fetch, tmp_path):
    (tmp_path / "file").write_bytes(DATA)
    blob = run("git", "hash-object", "file").stdout.strip()
    assert fetch(path="file", sha256=SHA256.upper(), git_blob=blob) == {"": DATA}
    for wrong in ({"sha256": "0" * 64}, {"git_blob": "0" * 40}):
        with pytest.raises(LingblameError, match="file: wrong checksum"):
            fetch(path="file", **wrong)
    assert (tmp_path / "file").exists()


def test_the_mirror_is_asked_before_the_network(fetch, server, tmp_path, monkeypatch):
    for name, data in {
        "ud/a.gz": gzip.compress(DATA),
        "x.tar.gz": tar({"in/a": b"1"}),
        "runs/A/out": b"2",
    }.items():
        (tmp_path / "mirror" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mirror" / name).write_bytes(data)
    monkeypatch.setenv("LINGBLAME_MIRROR", "mirror")
    assert fetch(url=server.url, mirror="ud/a", sha256=SHA256) == {"": DATA}
    assert fetch(url=server.url, mirror="x.tar.gz", member="in/a") == {"": b"1"}
    assert fetch(url=server.url, mirror="runs/{system}/out", member="all/{system}/out") == {"A": b"2"}
    with pytest.raises(LingblameError, match=r"mirror: ud/a\.gz: wrong checksum"):
        fetch(url=server.url, mirror="ud/a", sha256="0" * 64)
    with pytest.raises(LingblameError, match="has no url"):
        fetch(mirror="absent")
    assert server.requests == 0


@pytest.mark.parametrize("pack", [tar, zipped])
def test_a_pattern_picks_up_all_submissions(fetch, tmp_path, pack):
    members = {
        "./runs/A/tr.txt": b"a",
        "runs/B b/tr-open.txt": b"b",
        "runs/gold/tr.txt": b"g",
        "runs/A/en.txt": b"x",
    }
    members |= {"runs/._A/tr.txt": b"x", "__MACOSX/runs/A/tr.txt": b"x"}
    (tmp_path / "all").write_bytes(pack(members))
    assert fetch(path="all", member="runs/{system}/tr.txt", exclude=["gold"]) == {"A": b"a"}
    assert fetch(path="all", member="runs/{system}/tr-*.txt") == {"B b-open": b"b"}
    with pytest.raises(LingblameError, match=r"has no member runs/\{system\}/fi.txt"):
        fetch(path="all", member="runs/{system}/fi.txt")


def test_a_pattern_of_local_files(fetch, tmp_path):
    (tmp_path / "out [1]").mkdir()
    for name in ("a.conllu", "b.conllu", "._a.conllu", "c.txt"):
        (tmp_path / "out [1]" / name).write_text(name[0])
    assert fetch(path="./out [1]/{system}.conllu") == {"a": b"a", "b": b"b"}


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize("name", ["../out", "/out", "a/../../out", "C:/out"])
def test_a_member_that_leaves_the_folder_is_refused(fetch, tmp_path, pack, name):
    (tmp_path / "all").write_bytes(pack({"a": b"1", name: b"2"}))
    with pytest.raises(LingblameError, match="leaves the archive's folder"):
        fetch(path="all", member="a")
    assert not list((tmp_path / "cache" / "archives").iterdir())


def test_an_archive_past_the_limit_is_refused(fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", len(DATA))
    (tmp_path / "all").write_bytes(tar({"a": DATA, "b": DATA}))
    with pytest.raises(LingblameError, match="at b, unpacks to more than the limit"):
        fetch(path="all", member="a")


def test_a_file_of_a_distribution(fetch):
    assert b"def parse(" in fetch(distribution="conllu", path="conllu/__init__.py")[""]
    with pytest.raises(LingblameError, match="the distribution no-such-thing is not installed"):
        fetch(distribution="no-such-thing", path="a")


@pytest.mark.parametrize("absolute", [False, True])
def test_each_match_of_a_pattern_is_called_by_its_own_path(tmp_path, monkeypatch, absolute):
    monkeypatch.chdir(tmp_path)
    names = ["my runs/a/tr-closed.conllu", "my runs/a/tr-open.conllu", "my runs/b/tr-open.conllu"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(DATA)
    start = f"{tmp_path}/" if absolute else "./"
    found = Fetcher(tmp_path / "checksums.json").all(Source(path=start + "my runs/{system}/tr-*.conllu"))
    assert [file.name for file in found] == [start + name for name in names]
