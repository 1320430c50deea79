"""The Streamable HTTP transport: the SDK's own application, behind a bearer token."""

import hmac
import secrets
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rf.app.cli import stdio
from rf.app.mcp import loopback
from rf.conformance.remote import origin

PATH = "/mcp"
LOCAL_NAMES = ("127.0.0.1", "localhost", "[::1]")
SECURITY = TransportSecuritySettings(
    allowed_hosts=[f"{name}{port}" for name in LOCAL_NAMES for port in ("", ":*")],
    allowed_origins=[f"http://{name}{port}" for name in LOCAL_NAMES for port in ("", ":*")],
)


async def serve(server: Server[Any], port: int, token: str | None) -> None:
    """Without a token, it makes one and prints it."""
    app = server.streamable_http_app(
        streamable_http_path=PATH,
        stateless_http=True,
        json_response=True,
        transport_security=SECURITY,
    )
    with loopback.listen(port, "Stop what holds it, or give --http another port; 0 takes a free one.") as socket:
        ready = f"rf: serving {origin(socket.getsockname()[1])}{PATH}\n"
        if token is None:
            token = secrets.token_urlsafe(32)
            ready += f"rf: send the header Authorization: Bearer {token}\n"
        async with server.session_manager.run():
            stdio.say(ready)
            await loopback.serve(Guard(loopback.limited(app), token), [socket])


class Guard:
    """Refuses a web page, and whoever lacks the token, before any body is read."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self.token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = await self._refusal(Request(scope)) or self.app
        await respond(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if foreign := await TransportSecurityMiddleware(SECURITY).validate_request(request):
            return foreign
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(), self.token):
            remedy = "Send Authorization: Bearer TOKEN, with the server's RF_TOKEN or the token that it printed."
            return PlainTextResponse(remedy, 401, {"WWW-Authenticate": "Bearer"})
        if request.method != "POST" and request.url.path == PATH:  # a GET would open a stream that never says anything
            return PlainTextResponse("This server takes only POST.", 405, {"Allow": "POST"})
        return None
