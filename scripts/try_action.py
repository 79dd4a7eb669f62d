"""Runs a buildah container as GitHub's runner runs the action, against a GitHub on loopback.

Usage: try_action.py CONTAINER (try-image.sh makes one)
"""

import base64
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ACTION = Path(__file__).resolve().parent.parent / "action.yml"
REPOSITORY = "example/skills"
TOKEN = "stand-in-token"
MERGE_REF = "refs/pull/1/merge"
RUNNER_UID = 1001
SKILL = """\
---
name: word-count
description: Counts the words in each Markdown file of a folder. Use when the user asks how long a draft is.
license: MIT
---

# Word count

Run `sh scripts/count.sh` and show its table, longest file first.
"""


def git(folder: Path, *args: str, stdin: bytes = b"") -> bytes:
    """Runs git with none of the user's settings."""
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *args]
    return subprocess.run(command, cwd=folder, env=env, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def commit_id(folder: Path, revision: str) -> str:
    return git(folder, "rev-parse", revision).decode().strip()


def comment_by_workflow(number: int) -> dict[str, Any]:
    """A comment with no body, and every other field that GitHub always sends."""
    url = "https://github.example/thing"
    shared = {"id": number, "node_id": "N", "url": url, "html_url": url}
    links = ["avatar", "followers", "following", "gists", "starred", "subscriptions", "organizations", "repos"]
    user = {f"{name}_url": url for name in [*links, "events", "received_events"]}
    account = {"login": "github-actions[bot]", "gravatar_id": "", "type": "Bot", "site_admin": False}
    return {**shared, "user": {**shared, **user, **account}, "created_at": "2026-01-02T03:04:05Z"}


class GitHub(ThreadingHTTPServer):
    """One private repository over smart HTTP, with its comments and code scanning."""

    def __init__(self, origin: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.origin = origin
        self.fetches = 0
        self.comments: list[dict[str, Any]] = []
        self.uploads: list[dict[str, Any]] = []

    def serve_git(self, method: str, body: bytes) -> tuple[str, bytes]:
        upload_pack = ["-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc"]
        if method == "GET":
            refs = git(self.origin, *upload_pack, "--advertise-refs", ".")
            return "application/x-git-upload-pack-advertisement", b"001e# service=git-upload-pack\n0000" + refs
        self.fetches += 1
        return "application/x-git-upload-pack-result", git(self.origin, *upload_pack, ".", stdin=body)

    def serve_api(self, method: str, path: str, body: bytes) -> tuple[int, object]:
        match method, path.removeprefix(f"/api/v3/repos/{REPOSITORY}/"):
            case "GET", "issues/1/comments":
                return 200, self.comments
            case "POST", "issues/1/comments":
                self.comments.append({**comment_by_workflow(len(self.comments) + 1), **json.loads(body)})
                return 201, self.comments[-1]
            case "PATCH", "issues/comments/1":
                self.comments[0].update(json.loads(body))
                return 200, self.comments[0]
            case "GET", "pulls/1":
                head, base = ({"ref": name, "sha": commit_id(self.origin, name)} for name in ("topic", "main"))
                return 200, {"id": 1, "number": 1, "url": self.url, "head": head, "base": base}
            case "POST", "code-scanning/sarifs":
                self.uploads.append(json.loads(body))
                return 202, {"id": "1"}
            case "GET", "code-scanning/sarifs/1":
                return 200, {"processing_status": "complete"}
        return 404, {"message": "Not Found"}


class Handler(BaseHTTPRequestHandler):
    server: GitHub

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        is_git = path.startswith(f"/{REPOSITORY}.git/")
        basic = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        kind = "application/json"
        if self.headers.get("authorization") != (f"Basic {basic}" if is_git else f"Bearer {TOKEN}"):
            status, reply = 401, b'{"message": "Bad credentials"}'
        elif is_git:
            status, (kind, reply) = 200, self.server.serve_git(self.command, body)
        else:
            status, value = self.server.serve_api(self.command, path, body)
            reply = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, format: str, *args: object) -> None:
        pass


@dataclass
class Step:
    """What one run of the action left behind."""

    code: int
    log: str
    outputs: dict[str, str]
    summary: str
    sarif: str
    touched: str

    def results(self) -> list[Any]:
        return list(json.loads(self.sarif)["runs"][0]["results"])


def push(origin: Path, subject: str) -> None:
    """Commits the work tree to the pull request, and makes its test merge."""
    git(origin, "add", "--all")
    git(origin, "commit", "--quiet", "--message", subject)
    merge = git(origin, "commit-tree", "-p", "main", "-p", "topic", "-m", "Test merge", "topic^{tree}")
    git(origin, "update-ref", MERGE_REF, merge.decode().strip())


def command_of(container: str) -> list[str]:
    """The image's entry point, which `buildah run` ignores, and then action.yml's arguments."""
    inspected = json.loads(subprocess.check_output(["buildah", "inspect", container]))
    args = re.findall(r"^  args: \[(.*)\]$", ACTION.read_text(), re.MULTILINE)[0]
    return [*inspected["OCIv1"]["config"]["Entrypoint"], *args.split(", ")]


def default_inputs() -> dict[str, str]:
    pattern = r'^  ([a-z-]+):\n    description: .*\n    default: "?(.*?)"?$'
    defaults = re.findall(pattern, ACTION.read_text(), re.MULTILINE)
    return {f"INPUT_{name.upper()}": value.replace("${{ github.token }}", TOKEN) for name, value in defaults}


def run_step(container: str, github: GitHub, job: Path, run_id: int) -> Step:
    mounts = [job / name for name in ("workspace", "home", "workflow", "file_commands", "runner_temp")]
    workspace, _, workflow, files, _ = mounts
    for folder in mounts:
        folder.mkdir(parents=True)
    git(workspace, "init", "--quiet")
    git(workspace, "fetch", "--quiet", "--depth=1", github.origin.as_uri(), MERGE_REF)
    git(workspace, "checkout", "--quiet", "--detach", "FETCH_HEAD")
    sides = {
        side: {"sha": commit_id(github.origin, branch), "ref": branch, "repo": {"full_name": REPOSITORY}}
        for side, branch in (("base", "main"), ("head", "topic"))
    }
    (workflow / "event.json").write_text(json.dumps({"number": 1, "pull_request": {"number": 1, **sides}}))
    (files / "output").touch()
    (files / "summary").touch()
    # The container's root finds a checkout that belongs to someone else.
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", str(RUNNER_UID), job], check=True)

    env = default_inputs() | {
        "HOME": "/github/home",
        "RUNNER_TEMP": "/github/runner_temp",
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": "/github/workspace",
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": "/github/workflow/event.json",
        "GITHUB_OUTPUT": "/github/file_commands/output",
        "GITHUB_STEP_SUMMARY": "/github/file_commands/summary",
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_REF": MERGE_REF,
        "GITHUB_SHA": commit_id(github.origin, MERGE_REF),
        "GITHUB_RUN_ID": str(run_id),
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_API_URL": f"{github.url}/api/v3",
        "NO_PROXY": "127.0.0.1",
    }
    command = ["buildah", "run", "--network=host", "--workingdir=/github/workspace"]
    command += [f"--volume={folder}:/github/{folder.name}" for folder in mounts]
    command += [f"--env={name}={value}" for name, value in env.items()]
    command += [container, "--", *command_of(container)]
    start = time.monotonic()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
    # The prefix keeps a real runner from obeying the step's workflow commands.
    print("".join(f"| {line}\n" for line in done.stdout.splitlines()), end="")
    print(f"Exit {done.returncode} after {time.monotonic() - start:.1f} s.")

    sarif = workspace / "skilltriage.sarif"
    return Step(
        code=done.returncode,
        log=done.stdout,
        outputs=dict(line.split("=", 1) for line in (files / "output").read_text().splitlines()),
        summary=(files / "summary").read_text(),
        sarif=sarif.read_text() if sarif.exists() else "",
        touched=git(workspace, "-c", "safe.directory=*", "status", "--porcelain").decode(),
    )


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}")


def expect_delivered(step: Step, github: GitHub) -> None:
    verdict, merge = step.outputs["verdict"], commit_id(github.origin, MERGE_REF)
    expect(len(github.comments) == 1 and verdict in github.comments[0]["body"], "the one comment gives the verdict")
    expect(verdict in step.summary, "so does the summary")
    upload = github.uploads[-1] if github.uploads else {}
    expect((upload.get("ref"), upload.get("commit_sha")) == (MERGE_REF, merge), "SARIF is filed under the test merge")
    expect(gzip.decompress(base64.b64decode(upload["sarif"])).decode() == step.sarif, "it is the SARIF on disk")
    expect(step.touched == "?? skilltriage.sarif\n", "the workspace gains that file only")
    expect("::warning title=skilltriage" not in step.log, "nothing was refused")
    expect(TOKEN not in step.log + step.summary + step.sarif, "the token is not shown")


def try_pull_request(container: str, scratch: Path) -> None:
    origin = scratch / "origin"
    skill = origin / "skills/word-count"
    (skill / "scripts").mkdir(parents=True)
    (skill / "SKILL.md").write_text(SKILL)
    (skill / "scripts/count.sh").write_text("wc -w ./*.md\n")
    git(origin, "init", "--quiet", "--initial-branch=main")
    git(origin, "add", "--all")
    git(origin, "commit", "--quiet", "--message", "Add a skill")
    git(origin, "switch", "--quiet", "--create", "topic")

    with GitHub(origin) as github:
        threading.Thread(target=github.serve_forever, daemon=True).start()

        print("A pull request deletes a script that its skill runs.")
        (skill / "scripts/count.sh").unlink()
        push(origin, "Delete the script")
        step = run_step(container, github, scratch / "first", 1)
        expect(step.code == 1 and step.outputs.get("must") == "1", "the step fails with one MUST")
        expect(github.fetches > 0, "the base was fetched")
        expect("::error file=skills/word-count/SKILL.md,line=9," in step.log, "the line is annotated")
        places = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in step.results()]
        expect(places == ["skills/word-count/SKILL.md"], "the SARIF holds the finding")
        expect_delivered(step, github)
        expect("scripts/count.sh" in github.comments[0]["body"], "the comment names the script")

        print("Its next commit mends that.")
        (skill / "scripts/count.sh").write_text("wc -w ./*.md | sort -rn\n")
        push(origin, "Bring the script back")
        step = run_step(container, github, scratch / "second", 2)
        expect(step.code == 0 and step.outputs.get("verdict") == "No action required", "the step passes")
        expect(step.results() == [], "the SARIF is empty")
        expect_delivered(step, github)
        github.shutdown()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        try_pull_request(sys.argv[1], Path(folder))
