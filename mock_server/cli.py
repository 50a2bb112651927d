"""The `plunge-mock` command."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .errors import MockError

if TYPE_CHECKING:
    from .api import Mock

TOKEN_VARIABLE = "PLUNGE_CONTROL_TOKEN"
EXAMPLES = """examples:
  plunge-mock --port 8765 --fixture lived-in --log
  plunge-mock --db state.db --stdio

The first line of output is the MCP URL. The bundled fixtures have the keys test-key and
test-key-2."""


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="plunge-mock",
        description="Serve an offline mock of PlungeAI's chat, memory and skills tools.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = command.add_argument
    add("--port", type=int, default=8765, metavar="N", help="0 picks a free one (default: 8765)")
    add("--fixture", default="empty", metavar="NAME_OR_FILE", help="empty, lived-in or a YAML file")
    add("--style", metavar="NAME", help="another conforming reading of the documents")
    add("--fault", metavar="NAME", help="break one requirement on purpose")
    add("--db", metavar="FILE", help="keep state in this SQLite file; the fixture fills a new one")
    add("--seed", type=int, metavar="N", help="make ids and times repeatable")
    add("--log", action="store_true", help="write a line for each HTTP request to standard error")
    add("--host", default="127.0.0.1", help=f"off loopback, {TOKEN_VARIABLE} must be set")
    add("--allow-host", action="append", default=[], metavar="NAME", help="accept this Host too")
    mode = command.add_mutually_exclusive_group().add_argument
    mode("--stdio", action="store_true", help="speak MCP on standard input and output instead")
    mode("--exit-with-stdin", action="store_true", help="stop when standard input closes")
    mode("--list-styles", action="store_true", help="print each style's name and description")
    mode("--list-faults", action="store_true", help="print each fault and what it breaks")
    add("--key", help="the account for a client that sends no key (with --stdio: the first)")
    return command


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    # uvicorn raises the signal again after its shutdown, and this ends the process quietly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(options)
    except MockError as error:
        print(f"plunge-mock: {error}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    return 0


def _run(options: argparse.Namespace) -> None:
    if options.list_styles:
        from .styles import STYLES

        print("\n".join(f"{style.name}\t{style.description}" for style in STYLES))
    elif options.list_faults:
        from .faults import FAULTS

        print("\n".join(f"{f.name}\t{f.requirement}\t{f.description}" for f in FAULTS))
    else:
        from .api import Mock

        with Mock(
            options.fixture,
            style=options.style,
            fault=options.fault,
            db=options.db,
            seed=options.seed,
        ) as mock:
            (_serve_stdio if options.stdio else _serve_http)(mock, options)


def _serve_stdio(mock: "Mock", options: argparse.Namespace) -> None:
    from .edges import stdio

    stdio.serve(mock.engine, mock.account(options.key).id, sys.stdin.buffer, sys.stdout.buffer)


def _serve_http(mock: "Mock", options: argparse.Namespace) -> None:
    from .edges import request_log
    from .edges.asgi import Application
    from .edges.server import Server, listen, url_host
    from .web.access import LOOPBACK_HOSTS
    from .web.router import Router

    host, token = url_host(options.host), os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if options.key and host not in LOOPBACK_HOSTS:
        raise MockError("--key opens an account to anyone, so it works on loopback only")
    if not 0 <= options.port <= 65535:
        raise MockError("--port must be from 0 to 65535")
    if host not in LOOPBACK_HOSTS and token is None:
        raise MockError(f"off loopback the control API needs a token: set {TOKEN_VARIABLE}")
    default_key = mock.account(options.key).key if options.key else None
    router = Router(mock, [host, *options.allow_host], token, default_key)
    with listen(options.host, options.port) as listener:
        url = f"http://{host}:{listener.getsockname()[1]}/v1"
        app = Application(router, request_log.write if options.log else None)
        server = Server(app, on_ready=lambda: print(url, flush=True), grace=2)

        def stop_at_end_of_input() -> None:
            # Unbuffered, since a thread that holds stdin's lock would abort the interpreter's exit.
            while os.read(sys.stdin.fileno(), 4096):
                pass
            server.stop()

        if options.exit_with_stdin:
            threading.Thread(target=stop_at_end_of_input, daemon=True).start()
        server.run([listener])
