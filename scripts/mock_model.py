"""A model's API on loopback, for trying real clients with no network and no account.

It speaks Anthropic's Messages API and OpenAI's Responses and Chat Completions APIs, streamed or not, and Google's:

    with MockModel(in_turn(Call("Bash", {"command": "ls"}), Say("Done."))) as mock:
        ...  # Start a client with `mock.url` as its API's address. OpenAI's clients want `/v1` after it.
    assert "ls" in mock.requests[-1].text
"""

import json
import threading
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Say:
    """The model ends its turn with this text."""

    text: str


@dataclass(frozen=True)
class Call:
    """The model calls a tool. A free-form tool, such as Codex's `apply_patch`, takes text for its arguments."""

    tool: str
    arguments: Json | str


@dataclass(frozen=True)
class Refuse:
    """The server gives an error."""

    status: int
    message: str


Reply = Say | Call | Refuse


def tools_in(holder: Json) -> Iterator[str]:
    """A namespace holds tools of its own."""
    for tool in holder.get("tools") or holder.get("functionDeclarations") or []:
        is_group = "tools" in tool or "functionDeclarations" in tool
        yield from tools_in(tool) if is_group else [tool.get("function", tool).get("name", tool.get("type"))]


@dataclass(frozen=True)
class Request:
    """One request for a model's turn. The names of its headers are in lower case."""

    path: str
    headers: dict[str, str]
    body: Json

    @property
    def text(self) -> str:
        """The whole body, to search in."""
        return json.dumps(self.body, ensure_ascii=False)

    @property
    def tools(self) -> list[str]:
        """The names of the tools that the client offers."""
        # For its later models, Codex lists them in the input.
        items = self.body.get("input")
        return [
            name for holder in [self.body, *(items if isinstance(items, list) else [])] for name in tools_in(holder)
        ]

    @property
    def tokens(self) -> int:
        return len(self.text) // 4


Script = Callable[[Request], Reply]
OUTPUT_TOKENS = 20


def in_turn(*replies: Reply) -> Script:
    """Gives each reply in turn, and the last from then on. A call waits for a request that offers its tool."""
    left = list(replies)

    def next_reply(request: Request) -> Reply:
        if isinstance(left[0], Call) and left[0].tool not in request.tools:
            return Say("Nothing to add.")
        return left.pop(0) if len(left) > 1 else left[0]

    return next_reply


def new_id(kind: str) -> str:
    return f"{kind}_{uuid.uuid4().hex}"


def messages(request: Request, reply: Say | Call) -> tuple[Json, Iterator[Json]]:
    """Anthropic's reply, whole and as events."""
    block: Json
    if isinstance(reply, Say):
        block, empty, stop = {"type": "text", "text": reply.text}, {"text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply.text}
    else:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": reply.tool, "input": reply.arguments}
        empty, stop = dict[str, Any](input={}), "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    usage = {"input_tokens": request.tokens, "output_tokens": OUTPUT_TOKENS}
    start = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": request.body.get("model")}
    events: list[Json] = [
        {"type": "message_start", "message": start | {"content": [], "stop_reason": None, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None}, "usage": usage},
        {"type": "message_stop"},
    ]
    return start | {"content": [block], "stop_reason": stop, "usage": usage}, iter(events)


def responses(request: Request, reply: Say | Call) -> tuple[Json, Iterator[Json]]:
    """The reply of OpenAI's Responses API, whole and as events."""
    item: Json = {"id": new_id("item"), "status": "completed"}
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    elif isinstance(reply.arguments, str):
        item |= {"type": "custom_tool_call", "call_id": new_id("call"), "name": reply.tool, "input": reply.arguments}
    else:
        arguments = json.dumps(reply.arguments)
        item |= {"type": "function_call", "call_id": new_id("call"), "name": reply.tool, "arguments": arguments}
    usage = {"input_tokens": request.tokens, "output_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    start = {"id": new_id("resp"), "object": "response", "model": request.body.get("model")}
    whole = start | {"status": "completed", "output": [item], "usage": usage}
    events: list[Json] = [
        {"type": "response.created", "response": start | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return whole, iter(events)


def chat(request: Request, reply: Say | Call) -> tuple[Json, Iterator[Json]]:
    """The reply of OpenAI's Chat Completions API, whole and as events."""
    message: Json = {"role": "assistant", "content": reply.text if isinstance(reply, Say) else None}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        message["tool_calls"] = [{"index": 0, "id": new_id("call"), "type": "function", "function": function}]
    stop = "stop" if isinstance(reply, Say) else "tool_calls"
    usage = {"prompt_tokens": request.tokens, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    start = {"id": new_id("chatcmpl"), "created": 0, "model": request.body.get("model")}
    chunk = start | {"object": "chat.completion.chunk"}
    events: list[Json] = [
        chunk | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]
    choice = {"index": 0, "message": message, "finish_reason": stop}
    return start | {"object": "chat.completion", "choices": [choice], "usage": usage}, iter(events)


def generate(request: Request, reply: Say | Call) -> tuple[Json, Iterator[Json]]:
    """The reply of Google's Gemini API, whole and as events."""
    part: Json = (
        {"text": reply.text}
        if isinstance(reply, Say)
        else {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    )
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": request.tokens, "candidatesTokenCount": OUTPUT_TOKENS}
    whole = {"candidates": [candidate], "usageMetadata": usage}
    return whole, iter([whole])


APIS = {
    "/messages": messages,
    "/responses": responses,
    "/chat/completions": chat,
    ":generateContent": generate,
    ":streamGenerateContent": generate,
}


class MockModel(ThreadingHTTPServer):
    """Answers by `script`, and keeps each request for a turn in `requests`. Any other address is not found."""

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()

    def __enter__(self) -> "MockModel":
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    server: MockModel
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        # Codex tries a WebSocket first, and gives that up at once only on a 426.
        self.refuse(Refuse(426, "no WebSocket here") if "upgrade" in self.headers else Refuse(404, "not found"))

    def do_POST(self) -> None:
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.refuse(Refuse(404, "not found"))
            return
        request = Request(path, {name.lower(): value for name, value in self.headers.items()}, json.loads(data))
        with self.server.lock:
            self.server.requests.append(request)
            reply = self.server.script(request)
        if isinstance(reply, Refuse):
            self.refuse(reply)
            return
        whole, events = api(request, reply)
        if path.endswith(":streamGenerateContent"):
            self.answer(200, "text/event-stream", f"data: {json.dumps(whole)}\n\n")
        elif not request.body.get("stream"):
            self.answer(200, "application/json", json.dumps(whole))
        elif api is chat:
            stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
            self.answer(200, "text/event-stream", f"{stream}data: [DONE]\n\n")
        else:
            stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
            self.answer(200, "text/event-stream", stream)

    def refuse(self, reply: Refuse) -> None:
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": reply.message}}
        self.answer(reply.status, "application/json", json.dumps(error))

    def answer(self, status: int, kind: str, text: str) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        pass
