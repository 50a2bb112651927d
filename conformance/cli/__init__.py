"""The command line. Each command is a module here with `configure(parser)` and `main(args)`.

Only the chosen command's module is imported, and it imports the engine inside `main`, so that
`--help` stays instant.
"""

import argparse
import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..errors import UsageError

COMMANDS = {
    "run": "run scenarios against the bundled mock or a live server",
    "fuzz": "fuzz a server's input schemas and stateful behaviour",
    "list": "show each requirement with its section, level and scenarios",
    "lint": "check scenario files, and that every requirement has a scenario",
    "init": "write a settings file and a first scenario",
    "cleanup": "remove what an interrupted run left on an account",
    "report": "render a stored run again",
    "diff": "compare two runs and fail on a regression",
    "certify": "run a frozen profile and write a signed certificate",
    "verify": "check a certificate offline",
    "selftest": "show that the suite catches the mock's faults and accepts its styles",
}
_EPILOG = """\
examples:
  plunge-conformance run
  PLUNGE_API_KEY=... plunge-conformance run --url http://127.0.0.1:8765/v1

exit status: 0 passed, 1 a deviation, 2 bad usage or a bad file, 3 inconclusive"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # The usage of `run` would bury the message under twenty lines.
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = [*(sys.argv[1:] if argv is None else argv)]  # in this package, `list` is a command
    parser = _Parser(
        prog="plunge-conformance",
        description="Conformance tests for MCP servers and PlungeAI's tools.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        if words[:1] == [name]:
            module = importlib.import_module(f".{name}", __name__)
            module.configure(command)
            command.set_defaults(main=module.main)
    if not {"-h", "--help", "--version", *COMMANDS}.intersection(words[:1]):
        for name in filter(COMMANDS.__contains__, words):
            parser.error(f"the command comes first, as in `{parser.prog} {name} ...`")
    args, unknown = parser.parse_known_args(words)
    if unknown:
        # Only the first word, since what follows a guess such as `--key` is a secret.
        commands.choices[args.command].error(f"unexpected {unknown[0].partition('=')[0]}")
    # httpx loads its own command line if rich and click are there: a sixth of our start-up.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    atexit.register(gc.freeze)  # spares the exit a search for garbage among all the scenarios
    try:
        status: int = args.main(args)
    except UsageError as error:
        print(f"plunge-conformance: {error}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 3
    except Exception:
        # Python's own status would be 1, which CI reads as a deviation of the server.
        sys.excepthook(*sys.exc_info())
        return 3
    return status
