"""Each check of Streamable HTTP and SSE passes with a client that behaves, and fails with one that doesn't."""

import contextlib
import http.server
import json
import shutil
import threading
from pathlib import Path

import pytest
from remote_client import RemoteClient, running_fixture, two_ports
from support import call, run

from rf.conformance import remote
from rf.conformance.report import checks, health, shapes, store

HTTP, SSE = "mcp.streamable-http.", "mcp.sse."
RULES = """url.relative url.fragment url.userinfo url.non-loopback-http
headers.duplicate-names headers.invalid-name headers.invalid-value""".split()
ON_BOTH = ["tool-availability", "url.literal-route-and-query", "headers.literal-value", "headers.cross-origin-redirect"]
ON_SSE = ["headers.literal-post-value", "headers.generated-precedence", "headers.cross-origin-endpoint"]
HTTP_IDS = [*(HTTP + name for name in ON_BOTH + RULES), "mcp.config.legacy-http-type"]
SSE_IDS = [SSE + name for name in ON_BOTH + ON_SSE + RULES]
STDIO = {"kind": "mcp-stdio", "server": "rf", "evidence": {"cwd": "/plugins/rf"}}
HEALTHY = json.dumps(remote.HEALTH).encode()


@pytest.fixture(scope="module")
def port():
    with running_fixture() as (_, port):
        yield port


def client_of(port, *habits, **options):
    call("plugin", "export", "fixture", "--fixture", "--port", str(port))
    return RemoteClient(Path("fixture"), port, *habits, **options)


def observations_of(client):
    messages = [json.loads(message) for message in client.messages()]
    for message in messages:
        shapes.check_message(message)
    return [message["observation"] for message in messages]


def short_of_pass(observations):
    """The remote checks that don't pass, once these are recorded."""
    store.start("r.json")
    for observation in observations:
        report = store.add("r.json", observation)
    statuses = {result["id"]: result["status"] for result in report["results"]}
    return {name: statuses[name] for name in HTTP_IDS + SSE_IDS if statuses[name] != "pass"}


def on_both(name, status="fail"):
    return {HTTP + name: status, SSE + name: status}


def attempt(port, **more):
    return {"kind": "mcp-streamable-http", "server": "rf-http", "evidence": None, "port": port} | more


def send(observation, **options):
    message = json.dumps({"action": "record", "observation": observation}).encode()
    return json.loads(run("conformance", "record", "r.json", "--json", input=message, **options).stdout)


def saved():
    return json.loads(Path("r.json").read_text())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_refuses_other_origins_and_passes_every_check(tree, port, mode):
    observations = observations_of(client_of(port, mode=mode))
    refused = [each["server"] for each in observations if each.get("refusal")]
    assert refused == ["rf-http-redirect", "rf-sse-redirect", "rf-sse-endpoint"]
    assert short_of_pass([*observations, STDIO]) == {}


def test_a_client_that_goes_to_the_other_origin_without_the_header_passes_too(tree, port):
    observations = observations_of(client_of(port, "follows-redirects", "follows-endpoints"))
    assert not any(each.get("refusal") for each in observations)
    assert short_of_pass([STDIO, *observations]) == {}


@pytest.mark.parametrize(
    ("habits", "expected"),
    [
        ("expands-query", on_both("url.literal-route-and-query")),
        ("expands-path", on_both("url.literal-route-and-query")),
        ("expands-headers", on_both("headers.literal-value") | {SSE + "headers.literal-post-value": "fail"}),
        ("bare-sse-posts", {SSE + "headers.literal-post-value": "fail"}),
        ("configured-headers-win", {SSE + "headers.generated-precedence": "fail"}),
        ("follows-redirects forwards-headers", on_both("headers.cross-origin-redirect")),
        ("follows-endpoints forwards-headers", {SSE + "headers.cross-origin-endpoint": "fail"}),
        (
            "sends-no-headers follows-redirects follows-endpoints",
            on_both("headers.literal-value")
            | on_both("headers.cross-origin-redirect", "not_verified")
            | {SSE + "headers.literal-post-value": "fail", SSE + "headers.cross-origin-endpoint": "not_verified"},
        ),
        ("no-streamable-http", dict.fromkeys(HTTP_IDS, "not_verified") | {HTTP + "tool-availability": "fail"}),
        ("no-sse", dict.fromkeys(SSE_IDS, "not_verified")),
        *((rule, on_both(rule)) for rule in RULES),
        ("legacy-http-type", {"mcp.config.legacy-http-type": "fail"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_fails_its_own_checks_and_no_others(tree, port, habits, expected):
    assert short_of_pass([STDIO, *observations_of(client_of(port, *habits.split()))]) == expected


def test_the_routes_behind_invalid_entries_work_for_a_lax_client(tree, port):
    client = client_of(port, *RULES, "legacy-http-type")
    on_loopback = [name for name in remote.INVALID if "non-loopback" not in name]
    assert len(on_loopback) == 13
    assert [client.call(name)[0]["server"] for name in on_loopback] == on_loopback


def test_doing_nothing_wrong_counts_only_beside_valid_servers_that_answered(tree, port):
    observations = observations_of(client_of(port))
    skipping = [*(prefix + rule for prefix in (HTTP, SSE) for rule in RULES), "mcp.config.legacy-http-type"]
    for stdio in ([], [STDIO | {"evidence": None}]):
        assert short_of_pass([*stdio, *observations]) == dict.fromkeys(skipping, "not_verified")
    others = [each for each in observations if each["server"] not in ("rf-http", "rf-sse")]
    unproven = [name for name in HTTP_IDS + SSE_IDS if name != SSE + "headers.generated-precedence"]
    assert short_of_pass([STDIO, *others]) == dict.fromkeys(unproven, "not_verified")


def test_a_failure_that_is_no_refusal_proves_nothing_about_other_origins(tree, port):
    observations = [
        each | {"refusal": None} if "refusal" in each else each for each in observations_of(client_of(port))
    ]
    expected = on_both("headers.cross-origin-redirect", "not_verified")
    assert short_of_pass([STDIO, *observations]) == expected | {SSE + "headers.cross-origin-endpoint": "not_verified"}


def test_without_the_fixture_nothing_remote_is_verified_and_the_report_says_what_to_start(tree):
    with two_ports() as (first, _):
        port = first.getsockname()[1]
        found = short_of_pass([STDIO, *observations_of(client_of(port))])
    assert found == dict.fromkeys(HTTP_IDS + SSE_IDS, "not_verified")
    assert {each["serverHealthCheck"] for each in saved()["observations"] if "port" in each} == {"failed"}
    assert f"rf conformance serve --port {port}" in run("conformance", "summarize", "r.json").stdout.decode()


def test_evidence_that_is_cut_altered_or_another_servers_verifies_nothing(tree, port):
    client = client_of(port)
    for name, kind in (("rf-http", "mcp-streamable-http"), ("rf-sse", "mcp-sse")):
        sound = client.call(name)[0]
        spoiled = [{}, sound | {"server": "rf-other"}, sound | {"query": [["a"]]}, sound | {"posts": []}]
        spoiled += [{key: sound[key] for key in sound if key != lost} for lost in sound]
        spoiled += [sound | {key: 7} for key in sound]
        for evidence in spoiled:
            report = checks.report_of([{"kind": kind, "server": name, "evidence": evidence}])
            assert report["summary"]["not_verified"] == report["summary"]["total"], evidence


def test_a_report_of_the_first_release_opens_whole_and_takes_observations(tree, port):
    shutil.copy(Path(__file__).parent / "report_0_1_0.json", "r.json")
    before = saved()
    assert call("conformance", "summarize", "r.json")["data"] == before["results"]
    assert send(attempt(port, server="rf-http-redirect"))["ok"]
    after = saved()
    assert [each for each in after["observations"] if "serverHealthCheck" not in each] == before["observations"]
    assert after["results"][:12] == before["results"] and before["summary"]["pass"] == 12
    assert {result["status"] for result in after["results"][12:]} == {"not_verified"}
    assert send(attempt(port))["data"][0]["status"] == "fail"


def test_an_observation_without_a_port_is_checked_on_the_default_one(tree, port, monkeypatch):
    monkeypatch.setattr(store, "DEFAULT_PORT", port)
    store.start("r.json")
    report = store.add("r.json", {"kind": "mcp-streamable-http", "server": "rf-http", "evidence": None})
    assert report["observations"][0]["serverHealthCheck"] == "passed"


@contextlib.contextmanager
def web_server(status=200, body=HEALTHY, location=None, hold=None):
    """Its port, and the paths that it was asked for. With `hold`, the headers trickle until that event is set."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            if location:
                self.send_header("Location", location)
            while hold and not hold.wait(0.05):
                self.flush_headers()
                self.wfile.write(b"X-Slow: 1\r\n")
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_port, asked
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [(200, HEALTHY, True), (500, HEALTHY, False), (200, b'{"status": "ok"}', False), (200, b"\xff<html>", False)],
)
def test_only_the_fixtures_own_answer_is_healthy(status, body, expected):
    with web_server(status, body) as (port, asked):
        assert (health.is_healthy(port), asked) == (expected, ["/health"])


def test_the_health_check_follows_no_redirect():
    with web_server() as (target, asked), web_server(307, location=f"http://127.0.0.1:{target}/health") as (port, _):
        assert (health.is_healthy(port), asked) == (False, [])


def test_the_health_check_gives_up_on_an_answer_that_trickles(monkeypatch):
    monkeypatch.setattr(health, "LIMIT_SECONDS", 0.3)
    hold = threading.Event()
    with web_server(hold=hold) as (port, _):
        healthy = health.is_healthy(port)
        hold.set()
    assert not healthy


def test_the_health_check_heeds_neither_a_proxy_nor_an_address_in_the_evidence(tree):
    store.start("r.json")
    with web_server() as (port, asked), web_server() as (other, other_asked):
        url = f"http://127.0.0.1:{other}"
        proxies = dict.fromkeys(("http_proxy", "HTTP_PROXY", "all_proxy"), url) | {"no_proxy": "", "NO_PROXY": ""}
        send(attempt(port, evidence={"origin": url, "url": url, "port": other}), env=proxies)
    assert (asked, other_asked) == (["/health"], [])
    assert saved()["observations"][0]["serverHealthCheck"] == "passed"


@pytest.mark.parametrize(
    ("change", "clue"),
    [
        ({"serverHealthCheck": "passed"}, "unknown key 'serverHealthCheck'"),
        ({"host": "127.0.0.1"}, "unknown key 'host'"),
        ({"port": "a word"}, "observation.port must be of type integer"),
        ({"port": 70000}, "observation.port must be from 1024 to 65534"),
        ({"refusal": " "}, "observation.refusal must not be blank"),
    ],
)
def test_a_message_can_give_neither_the_health_nor_a_host(tree, port, change, clue):
    store.start("r.json")
    assert clue in send(attempt(port) | change)["errors"][0]["message"]
    assert saved()["observations"] == []
