"""Where a client runs: no network, a scratch home, a made-up login, and a model that refuses every request."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .case import Answer, Case, batches

# The port is fixed so that the record is, and is free because the network is our own.
MOCK_PORT = 8123
MOCK = f"http://127.0.0.1:{MOCK_PORT}"
SECONDS = 300
AT_ONCE = 8


class Model(BaseHTTPRequestHandler):
    """Keeps the body of each request under the first part of its path."""

    requests: dict[str, str] = {}

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode(errors="replace")
        asker = self.path.split("/")[1]
        self.requests[asker] = self.requests.get(asker, "") + body
        self.send_response(400)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def isolate() -> None:
    """Starts this program again in a network that has only loopback, and serves the model there."""
    if "CLIENTS_ISOLATED" not in os.environ:
        unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
        os.execvpe("unshare", [*unshare, sys.executable, *sys.orig_argv[1:]], {**os.environ, "CLIENTS_ISOLATED": "1"})
    if Path("/proc/net/route").read_text().splitlines()[1:] or socket.if_nametoindex("lo") != 1:
        sys.exit("this network is not isolated: unset CLIENTS_ISOLATED")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", MOCK_PORT), Model).serve_forever, daemon=True).start()


@dataclass
class Sandbox:
    programs: Path
    root: Path
    variables: dict[str, str] = field(default_factory=dict)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root, prefix="p"))

    def fresh(self) -> "Sandbox":
        """The same, with a new home."""
        return Sandbox(self.programs, self.folder(), dict(self.variables))

    def project(self, cases: list[Case]) -> Path:
        folder = self.folder()
        for case in cases:
            case.write(folder)
        return folder

    def put(self, path: str, text: str) -> None:
        """Writes a file in the home."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def model(self) -> str:
        return f"{MOCK}/{self.root.name}"

    def sent(self) -> str:
        """What the model was sent from this sandbox."""
        return Model.requests.pop(self.root.name, "")

    def environment(self) -> dict[str, str]:
        self.home.mkdir(exist_ok=True)
        path = f"{self.programs}:/usr/bin:/bin"
        return {"HOME": str(self.home), "PATH": path, "TMPDIR": str(self.folder()), "NO_COLOR": "1", **self.variables}

    def run(self, folder: Path, program: str, *words: str, given: str = "") -> subprocess.CompletedProcess[str]:
        # Files, because some clients exit before a pipe has taken all that they wrote.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            command, env = [str(self.programs / program), *words], self.environment()
            done = subprocess.run(
                command, cwd=folder, env=env, input=given.encode(), stdout=out, stderr=err, timeout=SECONDS
            )
            out.seek(0)
            err.seek(0)
            stdout, stderr = (stream.read().decode(errors="replace") for stream in (out, err))
        return subprocess.CompletedProcess(command, done.returncode, stdout, stderr)

    @contextmanager
    def serve(self, folder: Path, program: str, *words: str) -> Iterator["subprocess.Popen[bytes]"]:
        command, pipe = [str(self.programs / program), *words], subprocess.PIPE
        server = subprocess.Popen(
            command, cwd=folder, env=self.environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        with server:
            try:
                yield server
            finally:
                server.terminate()


class Rpc:
    """JSON-RPC on a server's standard streams, a message to a line or each after a header."""

    def __init__(self, server: "subprocess.Popen[bytes]", has_headers: bool) -> None:
        assert server.stdin and server.stdout
        self.input, self.output, self.has_headers = server.stdin, server.stdout, has_headers
        self.calls = 0
        self.notices: list[Any] = []

    def call(self, method: str, **params: object) -> dict[str, Any] | None:
        """The result, or `None` for an error."""
        self.calls += 1
        body = json.dumps({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if self.has_headers else body + b"\n")
        self.input.flush()
        while True:
            line = self.output.readline()
            if self.has_headers:
                self.output.readline()
                line = self.output.read(int(line.split()[1]))
            message = json.loads(line)
            if message.get("id") == self.calls and "method" not in message:
                return None if "error" in message else message["result"] or {}
            self.notices.append(message)

    def result(self, method: str, **params: object) -> dict[str, Any]:
        result = self.call(method, **params)
        if result is None:
            raise RuntimeError(f"the client refused `{method}`")
        return result


def one_by_one(box: Sandbox, cases: list[Case], ask: Callable[[Sandbox, Case], Answer]) -> list[Answer]:
    return together(box, cases, lambda own, batch: [ask(own, batch[0])], most=1)


def together(
    box: Sandbox, cases: list[Case], ask: Callable[[Sandbox, list[Case]], list[Answer]], most: int = 400
) -> list[Answer]:
    """Asks about so many cases at a time, each time with a new home."""
    answers: dict[int, Answer] = {}
    groups = batches(cases, most)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for batch, said in zip(groups, pool.map(lambda batch: ask(box.fresh(), batch), groups), strict=True):
            answers.update(zip(map(id, batch), said, strict=True))
    return [answers[id(case)] for case in cases]
