"""The `lingblame` command inside the test's own process, which has its libraries and kernels loaded.

A new process spends seconds on those, and milliseconds on a small example.
"""

import io
import json
import os
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from lingblame.cli.main import run

# Stands for `lingblame` on the PATH of another program, and hands its arguments to the test's process.
_RELAY = """\
#!{python} -IS
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    server.sendall(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    status, out, err = json.load(server.makefile("rb"))
sys.stdout.buffer.write(out.encode())
sys.stderr.buffer.write(err.encode())
sys.exit(status)
"""


def lingblame(*arguments, cwd=".", check=True):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with chdir(cwd), redirect_stdout(out), redirect_stderr(err):
        try:
            run([str(each) for each in arguments])
        except SystemExit as end:
            status = end.code or 0
    if isinstance(status, str):
        print(status, file=err)
        status = 1
    assert not check or status == 0, out.getvalue() + err.getvalue()
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def refusal(*arguments, cwd="."):
    result = lingblame(*arguments, cwd=cwd, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("lingblame: error: ")
    return result.stderr


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        arguments, folder, environment = json.loads(self.rfile.readline())
        try:
            with mock.patch.dict(os.environ, environment, clear=True):
                result = lingblame(*arguments, cwd=folder, check=False)
            reply = result.returncode, result.stdout, result.stderr
        except Exception:
            reply = 1, "", traceback.format_exc()
        self.wfile.write(json.dumps(reply).encode())


def run_relayed(*command, cwd, check=True):
    """Run a real program, such as bash or dvc, whose calls of `lingblame` this process answers."""
    with tempfile.TemporaryDirectory() as folder:
        address, relay = f"{folder}/socket", Path(folder, "lingblame")
        relay.write_text(_RELAY.format(python=sys.executable, address=address))
        relay.chmod(0o700)
        environment = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        with socketserver.UnixStreamServer(address, _Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
            finally:
                server.shutdown()
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result
