"""`rf conformance serve`, as a process and over plain HTTP."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import jsonschema
import pytest
from remote_client import running_fixture, two_ports
from support import VERBS, call, error, run

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
CALL_TOOL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "echo"}}


@pytest.fixture(scope="module")
def port():
    with running_fixture() as (_, port):
        yield port


def web_client(port):
    headers = {"Accept": "application/json, text/event-stream"}
    return httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False, timeout=60)


@pytest.fixture
def web(port):
    with web_client(port) as client:
        yield client


def endpoint_in(lines):
    return next(line.removeprefix("data: ") for line in lines if line.startswith("data: "))


def test_the_health_route_is_on_the_first_origin_only(web, port):
    assert web.get("/health").json() == {"fixture": "rf-fixture", "status": "ok"}
    assert web.get(f"http://127.0.0.1:{port + 1}/health").status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_both_ports_are_bound_to_loopback_only(port):
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and int(row[1][-4:], 16) in (port, port + 1)]
    assert sorted(listening) == [f"0100007F:{port:04X}", f"0100007F:{port + 1:04X}"]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/rf-http", 405),
        ("DELETE", "/rf-http", 405),
        ("POST", "/rf-sse", 405),
        ("POST", "/health", 405),
        ("POST", "/messages/unknown?session_id=0", 404),
        ("GET", "/", 404),
        ("POST", "/rf-absent", 404),
    ],
)
def test_a_route_takes_only_its_own_method(web, method, path, status):
    assert web.request(method, path, json=LIST_TOOLS).status_code == status


@pytest.mark.parametrize("headers", [{"Host": "other.invalid"}, {"Origin": "http://other.invalid"}], ids=str)
@pytest.mark.parametrize("route", ["GET /rf-sse", "GET /rf-sse-redirect", "POST /messages/x", "POST /rf-http"])
def test_a_foreign_host_or_origin_is_403(web, route, headers):
    assert web.request(*route.split(), headers=headers).status_code == 403


def test_a_bad_request_is_refused_and_the_fixture_goes_on(web):
    as_json = {"Content-Type": "application/json"}
    for body in (b"", b"\xff", b"[]", b"[" * 100_000):
        assert web.post("/rf-http-redirect", content=body, headers=as_json).status_code == 400
    assert web.post("/rf-http", content=b" " * (2**20 + 1), headers=as_json).status_code == 413
    assert web.post("/rf-http", json=CALL_TOOL | {"params": {"name": "other"}}).json()["error"]["code"] == -32602
    assert web.get("/health").status_code == 200


def test_http_redirects_only_the_tool_call_and_sse_the_get(web, port):
    assert web.post("/rf-http-redirect", json=LIST_TOOLS).status_code == 200
    for name, response in (
        ("rf-http-redirect", web.post("/rf-http-redirect", json=CALL_TOOL)),
        ("rf-sse-redirect", web.get("/rf-sse-redirect")),
    ):
        assert (response.status_code, response.headers["location"]) == (307, f"http://127.0.0.1:{port + 1}/{name}")


def test_the_tool_tells_the_path_the_query_and_the_test_header_and_no_other_header(web):
    headers = {"x-rf-fixture": "a  b", "Authorization": "Bearer hunter2"}
    result = web.post("/rf-http/x%20y?a=%24B&a=", json=CALL_TOOL, headers=headers).json()["result"]
    assert json.loads(result["content"][0]["text"]) == {
        "server": "rf-http",
        "path": "/rf-http/x y",
        "query": [["a", "$B"], ["a", ""]],
        "origin": "first",
        "header": "a  b",
    }


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly_even_with_a_stream_open(number):
    with running_fixture() as (process, port), web_client(port) as web, web.stream("GET", "/rf-sse-endpoint") as stream:
        lines = stream.iter_lines()
        assert endpoint_in(lines).startswith(f"http://127.0.0.1:{port + 1}/messages/")
        process.send_signal(number)
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), -number)


@pytest.mark.parametrize("taken", [0, 1])
def test_a_port_in_use_is_named_and_no_ready_line_comes(taken):
    with two_ports() as sockets:
        port = sockets[0].getsockname()[1]
        sockets[taken].listen()
        sockets[1 - taken].close()
        done = run("conformance", "serve", "--port", str(port))
    assert (done.returncode, done.stdout) == (3, b"")
    assert all(clue in done.stderr.decode() for clue in ("ENVIRONMENT", f":{port + taken}: ", "in use", "--port"))


def test_without_the_sdk_it_says_what_to_install():
    program = "import sys; sys.modules['mcp'] = None; from rf.__main__ import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "conformance", "serve", "--json"], capture_output=True)
    assert done.returncode == 3 and "'mcp<3,>=2.4'" in json.loads(done.stdout)["errors"][0]["remediation"]


@pytest.mark.parametrize("flags", [(), ("--port", "5000")])
def test_under_json_it_serves_nothing_and_lists_what_the_export_configures(tree, flags):
    envelope = call("conformance", "serve", *flags)
    call("plugin", "export", "out", "--fixture", *flags)
    servers = json.loads(Path("out/mcp.json").read_text())["mcpServers"]
    assert {row["name"]: {key: row[key] for key in ("type", "url", "headers")} for row in envelope["data"]} == servers
    jsonschema.validate(envelope["data"][0], VERBS["conformance serve"].row)
    assert json.loads(run("conformance", "serve", "--json", *flags).stdout)["data"] == envelope["data"]


def test_the_help_names_the_default_port():
    port = call("conformance", "serve")["meta"]["origins"][0].rpartition(":")[2]
    assert f"default {port}" in call("conformance", "serve", "--help")["meta"]["help"]


@pytest.mark.parametrize("value", ["0", "1023", "65535", "-1", "http"])
@pytest.mark.parametrize("verb", ["conformance serve", "plugin export out --fixture"])
def test_a_port_out_of_range_is_refused(tree, verb, value):
    found = error(*verb.split(), f"--port={value}")
    assert found["code"] == "INVALID_INPUT" and "--port" in found["message"]
