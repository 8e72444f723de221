"""`serve` and `mcp`: the ways for other programs, and a browser, to call the product."""

import re
import socket
from typing import Annotated

import typer

from explicitate.cli import options
from explicitate.cli.display import notice
from explicitate.core.errors import ExplicitateError, InputError

app = typer.Typer()

_TOKEN = re.compile(r"[!-~]{16,}")
_SECONDS_TO_FINISH = 3


@app.command()
@options.shared(options.SETTINGS, options.SUBTITLES)
def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(help="0 takes a free one.", min=0, max=65535, metavar="N")
    ] = 8750,
    host: Annotated[
        str, typer.Option(help="Any but a loopback address needs a token.", metavar="ADDRESS")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(help="What callers must send.", envvar="EXPLICITATE_TOKEN", metavar="SECRET"),
    ] = None,
    save_rules: Annotated[
        bool, typer.Option("--save-rules", help="Put chat's rules in the glossary, for all users.")
    ] = False,
) -> None:
    """Serve the review page and the HTTP interface."""
    from explicitate.server.guards import is_loopback

    if token is None and not is_loopback(host):
        raise InputError(f"other machines could reach {host!r}: set EXPLICITATE_TOKEN or --token")
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("a token needs 16 or more ASCII characters, without spaces")
    with _listening(host, port) as listener, options.explicitator(context) as explicitator:
        import uvicorn

        from explicitate.server.application import create_app

        config = uvicorn.Config(
            create_app(explicitator, token, saves_rules=save_rules),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        address = f"[{host}]" if ":" in host else host
        notice(f"Serving at http://{address}:{listener.getsockname()[1]}/ until Ctrl-C.", "none")
        uvicorn.Server(config).run([listener])


@app.command()
@options.shared(options.SETTINGS)
def mcp(context: typer.Context) -> None:
    """Serve the tools to an MCP client, over standard input and output."""
    with options.explicitator(context) as explicitator:
        from explicitate.server.mcp import create_server

        create_server(explicitator).run()


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"{error.strerror}".partition(" (")[0].lower()
        raise ExplicitateError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
