import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema

PAIR = {"source": "法院驳回了上诉。", "target": "The court did not reject the appeal."}
SLOW = {
    "source": "法院驳回了上诉，但批准了计划。" * 4,
    "target": "The court rejected the appeal but approved the plan. " * 4,
}


def ask(server, path, body=None, **headers):
    """The status and the JSON of an answer, which is held against the server's own description."""
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    sent = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    method = "get" if body is None else "post"
    connection.request(method.upper(), path, sent, headers)
    response = connection.getresponse()
    answer = json.loads(response.read())
    connection.close()
    if path != "/openapi.json" and response.status != 405:
        api = ask(server, "/openapi.json")[1]
        template = "/review/{position}" if path.startswith("/review/") else path.split("?")[0]
        if template in api["paths"]:
            described = api["paths"][template][method]["responses"][str(response.status)]
            described = api["components"]["responses"][str(response.status)] if "$ref" in described else described
            jsonschema.validate(
                answer, {**described["content"]["application/json"]["schema"], "components": api["components"]}
            )
    return response.status, answer


def connect(server, sent=b""):
    client = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)
    client.sendall(sent)
    return client


def refusal(client):
    with client:
        response = HTTPResponse(client)
        response.begin()
        return response.status, json.loads(response.read())["error"]


def wait_for_work(server):
    while ask(server, "/health")[1]["queue"] == 0:
        time.sleep(0.005)


def test_answers_are_the_commands_however_requests_share_batches(serve, command, pairs):
    server = serve("--min-score", "0.3")
    bodies = [{"id": nth, "source": source, "target": target} for nth, (source, target) in enumerate(pairs, 1)]
    expected = [
        json.loads(line) for line in command(pairs, "label", "--model", "small", "--min-score", "0.3").splitlines()
    ]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda body: ask(server, "/label", body), bodies)) == [(200, it) for it in expected]
    assert ask(server, "/label", bodies) == (200, expected)
    assert ask(server, "/check", PAIR)[1]["check"]["findings"][0]["kind"] == "negation_gained"


def test_what_is_no_record_gets_a_message_and_keeps_its_place(serve):
    server = serve()
    for body, status in [(b"{", 400), (b"\xff", 400), ("text", 400), ({"txt": 1}, 422), ({"source": "a" * 5000}, 422)]:
        answer = ask(server, "/label", body)
        assert (answer[0], "error" in answer[1]) == (status, True)
    assert ["error" in it for it in ask(server, "/check", [7, PAIR, {"source": "Alone."}])[1]] == [True, False, True]
    assert ask(server, "/label", []) == (200, [])
    assert [ask(server, path)[0] for path in ("/label", "/../Cargo.toml", "/review")] == [405, 404, 404]
    assert ask(server, "/read?extensions=../x", b"")[0] == 400
    assert ask(server, "/read?extensions=tmx", b"<tmx>")[1]["error"].startswith("file.tmx:1: ")


def test_every_described_path_is_served(serve, tmp_path):
    (tmp_path / "a.txt").write_text("猫追老鼠。 ||| Cats chase mice.\n", encoding="utf-8")
    server = serve(tmp_path / "a.txt", "-o", tmp_path / "a.jsonl")
    api = ask(server, "/openapi.json")[1]
    edit = {"revision": 0, "edit": {"action": "remove_argument", "side": 0, "frame": 0, "argument": 0}}
    jsonschema.validate(edit["edit"], {"$ref": "#/components/schemas/Edit", "components": api["components"]})
    calls = {"/read": ("?extensions=md", b"# Hi"), "/rolesets": ("?word=gave", None), "/review/{position}": ("", edit)}
    for path, methods in api["paths"].items():
        query, body = calls.get(path, ("", PAIR))
        for method in methods.keys() - ({"get"} if path in ("/", "/try") else set()):
            assert ask(server, path.format(position=0) + query, body if method == "post" else None)[0] == 200, path
    assert ask(server, "/review/0", edit)[0] == 409


def test_a_foreign_host_or_origin_is_refused_and_a_token_is_asked_for(serve):
    server = serve("--token", "secret")
    own = {"Authorization": "Bearer secret"}
    assert ask(server, "/label", PAIR, Origin=server.url.rstrip("/"), **own)[0] == 200
    for foreign in [
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ]:
        assert ask(server, "/label", PAIR, **foreign, **own)[0] == 403
    assert [ask(server, "/label", PAIR, **it)[0] for it in ({}, {"Authorization": "Bearer secre"})] == [401, 401]
    assert ask(server, "/health")[0] == 200
    call = [Path(sys.executable).with_name("birole"), "serve", "--host", "0.0.0.0", "--token", ""]
    refused = subprocess.run(call, capture_output=True, text=True, timeout=60, check=False)
    assert refused.returncode == 2 and "token" in refused.stderr


def test_bodies_the_queue_and_slow_clients_have_limits(serve):
    server = serve("--max-body-bytes", "200000", "--max-queue", "200", "--client-timeout", "1", "--threads", "1")
    assert ask(server, "/label", b" " * 3_000_000)[0] == 413
    assert ask(server, "/label", [PAIR] * 201)[0] == 413
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ask, server, "/label", [SLOW] * 200)
        wait_for_work(server)
        assert ask(server, "/label", [PAIR] * 200)[0] == 429
        assert first.result()[0] == 200
    head = b"POST /label HTTP/1.1\r\nHost: localhost\r\n"
    for client in [connect(server, head), connect(server, head + b"Content-Length: 9\r\n\r\n{")]:
        status, message = refusal(client)
        assert status == 503 and "--client-timeout" in message
    full = serve("--max-connections", "1")
    with connect(full):
        assert "--max-connections" in refusal(connect(full, head))[1]


def test_sigterm_lets_a_request_finish(serve):
    server = serve()
    body = json.dumps([SLOW] * 100).encode()
    head = f"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n".encode()
    with connect(server, head + body) as client, connect(server):
        wait_for_work(server)
        server.send_signal(signal.SIGTERM)
        response = HTTPResponse(client)
        response.begin()
        assert len(json.loads(response.read())) == 100
        assert server.wait(60) == 0
