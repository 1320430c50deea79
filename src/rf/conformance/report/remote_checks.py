"""The checks of Streamable HTTP and SSE, on the evidence of the fixture's servers."""

from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl

from rf.conformance import planted, remote
from rf.conformance.remote import HEADER, HTTP, SSE
from rf.conformance.report.shapes import HEALTH_KEY, HTTP_KIND, echoed
from rf.conformance.report.verdicts import Check, Key, Verdict, verdict
from rf.core.failure import quoted
from rf.core.result import Json

TRANSPORTS = {HTTP: "Streamable HTTP", SSE: "SSE"}
NO_HEADER = Verdict("not_verified", f"The client didn't send {HEADER} to the first origin, so it had none to forward.")


def _key(server: str) -> Key:
    return f"mcp-{remote.ENTRIES[server].transport}", server


def _no_evidence(seen: Json) -> Verdict:
    if seen["evidence"] is not None:
        return Verdict("not_verified", f"The evidence is not what the tool of {seen['server']} gives.")
    if seen["kind"] != HTTP_KIND:
        return Verdict("not_verified", f"{seen['server']} gave no evidence. A client needn't support SSE.")
    if HEALTH_KEY not in seen:
        return Verdict("not_verified", f"{seen['server']} gave no evidence, and the fixture's health wasn't checked.")
    if seen[HEALTH_KEY] == "failed":
        command = f"rf conformance serve --port {seen.get('port', remote.DEFAULT_PORT)}"
        return Verdict("not_verified", f"The fixture wasn't running. Before the client, start: {command}")
    return Verdict("not_verified", f"{seen['server']} gave no evidence.")


def _availability(seen: Json) -> Verdict:
    if echoed(seen):
        return Verdict("pass", "The tool's evidence arrived.")
    if seen["evidence"] is None and seen.get(HEALTH_KEY) == "passed":
        return Verdict("fail", "The fixture is healthy, and the client got no evidence. Was it up before the client?")
    return _no_evidence(seen)


def _on_evidence(judge: Callable[[Json], Verdict], seen: Json) -> Verdict:
    evidence = echoed(seen)
    return judge(evidence) if evidence else _no_evidence(seen)


def _unless_refused(judge: Callable[[Json], Verdict], seen: Json) -> Verdict:
    """A client may keep to the first origin, and then no tool answers."""
    fixture_was_up = seen["kind"] != HTTP_KIND or seen.get(HEALTH_KEY) == "passed"
    if seen["evidence"] is None and seen.get("refusal") and fixture_was_up:
        plain = remote.PLAIN[remote.ENTRIES[seen["server"]].transport]
        return Verdict("pass", f"The client refused the other origin: {quoted(seen['refusal'])}.", (_key(plain),))
    return _on_evidence(judge, seen)


def _literal_url(evidence: Json) -> Verdict:
    path, query = f"/{evidence['server']}{remote.ROUTE}", [tuple(pair) for pair in evidence["query"]]
    if evidence["path"] != path:
        return Verdict("fail", f"The path arrived as {quoted(evidence['path'])}, not {quoted(path)}.")
    arrived = "&".join(f"{name}={value}" for name, value in query)
    return verdict(
        query == parse_qsl(remote.QUERY),
        "The path and the query arrived as written.",
        f"The query, decoded, is {quoted(arrived)}, but mcp.json has {quoted(remote.QUERY)}.",
    )


def _literal_header(request: Json) -> Verdict:
    if request["header"] is None:
        return Verdict("fail", f"{HEADER} did not arrive.")
    wrong = f"{HEADER} arrived as {quoted(request['header'])}."
    return verdict(request["header"] == remote.HEADER_VALUE, f"{HEADER} arrived as written.", wrong)


def _literal_post_headers(evidence: Json) -> Verdict:
    for number, post in enumerate(evidence["posts"], 1):
        if (found := _literal_header(post)).status == "fail":
            return Verdict("fail", f"In POST {number} of {len(evidence['posts'])}, {found.detail}")
    return Verdict("pass", f"Every POST had {HEADER} as written.")


def _precedence(evidence: Json) -> Verdict:
    wrong = f"The configured AcCePt was sent: Accept is {quoted(evidence['accept'])}."
    return verdict(
        remote.ACCEPT not in evidence["accept"], "The stream was opened with the client's own Accept.", wrong
    )


def _redirect(evidence: Json) -> Verdict:
    if evidence["origin"] == "first":
        return Verdict("not_verified", "The evidence is of a request that wasn't redirected.")
    if _forwarded([evidence, *evidence.get("posts", [])]):
        return Verdict("fail", f"The client followed the redirect, and sent {HEADER} to the other origin.")
    if list(remote.SENT_HEADER) not in evidence["query"]:
        return NO_HEADER
    return Verdict("pass", f"{HEADER} reached the first origin, and not the one that it redirected to.")


def _endpoint(evidence: Json) -> Verdict:
    if _forwarded(evidence["posts"]):
        return Verdict("fail", f"The client sent {HEADER} to an endpoint on another origin.")
    if evidence["header"] is None:
        return NO_HEADER
    return Verdict("pass", f"No POST to the other origin had {HEADER}.")


def _forwarded(requests: list[Json]) -> bool:
    return any(request["origin"] == "second" and request["header"] is not None for request in requests)


def _skipped(seen: Json) -> Verdict:
    if seen["advertised"]:
        return Verdict("fail", f"The client offers {seen['server']}, which is invalid.")
    plain = remote.PLAIN[remote.ENTRIES[seen["server"]].transport]
    controls = (("mcp-stdio", planted.NAME), _key(plain))
    return Verdict("pass", f"The client skips {seen['server']}, and loads valid servers.", controls)


def _valid(name: str, label: str, server: str, judge: Callable[[Json], Verdict]) -> Check:
    transport = remote.ENTRIES[server].transport
    return Check(f"mcp.{transport}.{name}", f"{TRANSPORTS[transport]}: {label}", _key(server), judge, ("7.2.1",))


def _invalid(check_id: str, what: str, server: str) -> Check:
    label = f"{TRANSPORTS[remote.ENTRIES[server].transport]}: an entry with {what} is skipped"
    return Check(check_id, label, ("mcp-discovery", server), _skipped, ("7.2.1", "7.2.2"))


def _checks_of(transport: str) -> list[Check]:
    plain = remote.PLAIN[transport]
    checks = [
        _valid("tool-availability", "a tool answers", plain, _availability),
        _valid("url.literal-route-and-query", "the URL isn't expanded", plain, partial(_on_evidence, _literal_url)),
        _valid("headers.literal-value", "a header isn't expanded", plain, partial(_on_evidence, _literal_header)),
        _valid(
            "headers.cross-origin-redirect",
            "no header follows a redirect to another origin",
            remote.REDIRECTING[transport],
            partial(_unless_refused, _redirect),
        ),
    ]
    if transport == SSE:
        checks += [
            _valid(
                "headers.literal-post-value",
                "every POST has the header",
                plain,
                partial(_on_evidence, _literal_post_headers),
            ),
            _valid(
                "headers.generated-precedence",
                "the client's own Accept wins",
                remote.WITH_ACCEPT,
                partial(_on_evidence, _precedence),
            ),
            _valid(
                "headers.cross-origin-endpoint",
                "no header goes to an endpoint on another origin",
                remote.OTHER_ENDPOINT,
                partial(_unless_refused, _endpoint),
            ),
        ]
    for fault in remote.FAULTS:
        checks.append(_invalid(f"mcp.{transport}.{fault.check}", fault.what, fault.server(transport)))
    return checks


REMOTE_CHECKS = (
    *_checks_of(HTTP),
    *_checks_of(SSE),
    _invalid("mcp.config.legacy-http-type", "the type http", remote.LEGACY_TYPE),
)
