"""A loopback server with the layouts and the redirects of the hosts that the presets name.

`http://127.0.0.1:PORT/HOST/PATH` stands for `https://HOST/PATH`. The addresses and layouts are written out
here, apart from the presets, so that a slip in a preset gets a 404.
"""

import io
import re
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEB_PAGE = b'<!DOCTYPE html>\n<html lang="en"><head><title>LINDAT/CLARIAH-CZ</title></head></html>'
_LINDAT = "/lindat.mff.cuni.cz/repository"
_HANDLE = f"{_LINDAT}/server/api/core/bitstreams/handle/11234"
_GITHUB = "/raw.githubusercontent.com"
_CONLL2009 = "/ufal.mff.cuni.cz/conll2009-st"
_RENAMED = ("UD_Czech-PDT", "UD_French-Spoken", "UD_Old_French-SRCMF")
_SEM = ("Catalan", "Chinese", "Czech", "English", "German", "Japanese", "Spanish")
_VMWE = ("EL", "EN", "ES", "EU", "FA", "HE", "HU", "PL", "PT")
_LEXICONS = ("English-Apertium", "Greek-Apertium", "Irish-INMDB", "Persian-PerLex", "Turkish-ApertiumMA")
_LEXICON = b"0\t1\tdogs\tdog\tNOUN\t_\tNumber=Plur\t_\n"


def tar(members):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz", compresslevel=1) as archive:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


class Hosts:
    """`read` gives the content of an example file, such as `udp/gold.conllu`, or of `model.udpipe`."""

    def __init__(self, read, treebanks=()):
        self.read, self.treebanks = read, treebanks
        self.replaced = {}
        """Replies in place of the right ones, by a part of the path."""
        self.reply = cache(self._reply)

    def _reply(self, path):
        """The content, the path to redirect to, or None for 404."""
        routes = {
            f"{_LINDAT}/xmlui/.*": lambda: WEB_PAGE,
            f"{_HANDLE}/(.*)": lambda name: f"{_LINDAT}/content/{name}",
            f"{_LINDAT}/content/1-2885/conll2018-test-runs.tgz": self._conll2018,
            rf"{_LINDAT}/content/1-2998/[a-z_]+-[a-z]+-ud-2\.4-190531\.udpipe": self._model,
            f"{_CONLL2009}/(.*)": lambda name: f"/secure{_CONLL2009}/{name}",
            f"/secure{_CONLL2009}/eval-data.zip": self._conll2009,
            f"/secure{_CONLL2009}/eval-gold/CoNLL2009-ST-Gold-Both_tasks.zip": self._conll2009_gold,
            r"/gitlab.com/parseme/sharedtask-data/-/archive/(\w+)/sharedtask-data-\1.tar.gz\?path=1.1": (
                self._parseme
            ),
            "/deep-spin.github.io/docs/data/wmt2019_qe/task1_en-(de|ru)_traindev.tar.gz": self._wmt19,
            "/pauillac.inria.fr/~sagot/UDLexicons.0.2.zip": self._udlexicons,
            rf"{_GITHUB}/unimorph/(\w+)/(\w+)/\1": self._unimorph,
            rf"{_GITHUB}/UniversalDependencies/([\w-]+)/([0-9a-f]{{40}})/([\w-]+\.conllu)": self.ud,
            r"/github.com/surfacesyntacticud/([\w-]+)/archive/(\w+).tar.gz": lambda repository, commit: (
                f"/codeload.github.com/surfacesyntacticud/{repository}/tar.gz/{commit}"
            ),
            r"/codeload.github.com/surfacesyntacticud/([\w-]+)/tar.gz/([0-9a-f]{40})": self._sud,
        }
        for pattern, route in routes.items():
            if match := re.fullmatch(pattern, path):
                return route(*match.groups())
        return None

    def ud(self, repository, commit, file):
        return None if repository in _RENAMED else self.read("treebank.conllu")

    def _sud(self, repository, commit):
        """A file for each document. Beja's repository holds another scheme too."""
        sentences = self.read("treebank.conllu").strip().split(b"\n\n")
        stem = {"SUD_French-ParisStories": "ParisStories_", "mSUD_Beja-Autogramm": "SUD_Beja-Autogramm/BEJ_"}
        files = {f"{stem[repository]}{part}.conllu": sentences[part::2] for part in range(2)}
        files |= {"mSUD_Beja-Autogramm/BEJ_0.conllu": sentences, "README.md": [b"Read me"]}
        return tar(
            {f"{repository}-{commit}/{name}": b"\n\n".join(each) + b"\n\n" for name, each in files.items()}
        )

    def _model(self):
        return self.read("model.udpipe")

    def _conll2018(self):
        teams = {"00-gold-standard": "gold", "01-blind-input": "gold", "A-18": "system-a", "B-18": "system-b"}
        return tar(
            {
                f"official-submissions/{team}/{treebank}.conllu": self.read(f"udp/{file}.conllu")
                for team, file in teams.items()
                for treebank in self.treebanks
                if (team, treebank) != ("B-18", "br_keb")
            }
        )

    def _conll2009(self):
        runs = {"Joint-closed": "a", "SRLonly-open": "b"}
        return zipped(
            {
                f"eval-data/07/CoNLL2009-ST-evaluation-{name}-{run}.txt": self.read(f"sem/system-{file}.txt")
                for name in _SEM
                for run, file in runs.items()
            }
        )

    def _conll2009_gold(self):
        rows = (line.split(b"\t")[13:] for line in self.read("sem/gold.txt").split(b"\n"))
        columns = b"\n".join(map(b"\t".join, rows))
        return zipped({f"CoNLL2009-ST-evaluation-{name}.14-.PRED_APREDs.txt": columns for name in _SEM})

    def _parseme(self, revision):
        files = {"{}/test.cupt": "gold", "system-results/A.closed/{}/test.system.cupt": "system-a"}
        return tar(
            {
                f"sharedtask-data-{revision}-1.1/1.1/{path.format(code)}": self.read(f"vmwe/{file}.cupt")
                for path, file in files.items()
                for code in _VMWE
            }
        )

    def _wmt19(self, target):
        files = {"src": "source.txt", "mt": "system-a.txt", "tags": "gold.tags"}
        files["source_tags"] = "gold.source_tags"
        return tar(
            {
                f"{split}/{split}.{suffix}": self.read(f"mt/{file}")
                for split in ("train", "dev")
                for suffix, file in files.items()
            }
        )

    def _udlexicons(self):
        return zipped({f"UDLexicons.0.2/UDLex_{name}.conllul": _LEXICON for name in _LEXICONS})

    def _unimorph(self, code, branch):
        return b"dog\tdogs\tN;PL\n" if branch == ("main" if code == "uig" else "master") else None


@contextmanager
def serving(hosts):
    """Give the server's address. `hosts.requests` lists the paths that were asked for."""
    hosts.requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hosts.requests.append(self.path)
            others = (reply for part, reply in hosts.replaced.items() if part in self.path)
            reply = next(others, None) or hosts.reply(self.path)
            body = reply if isinstance(reply, bytes) else b""
            self.send_response({bytes: 200, str: 302}.get(type(reply), 404))
            if isinstance(reply, str):
                self.send_header("Location", reply)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
