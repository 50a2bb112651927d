"""The options of `run`, as `--plunge-...`. The parser of `run` gives them their meaning."""

import argparse
import re
from functools import cache
from typing import Any

import pytest

from ..cli import run

FILES = "plunge_files"
_WORDS, _BUNDLED, _PATHS = "plunge_words", "plunge_bundled", "plunge_paths"
_LEFT_OUT = {"help", "paths", "dry_run", "seed", "fail_fast", "verbose", "update_baseline"}
"""pytest decides on order, stopping and verbosity, and no test may rewrite its own baseline."""
_HELP = {"jobs": "under xdist, run at most N at a time, and let tools of unknown effect overlap"}


@cache
def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(exit_on_error=False)
    run.configure(parser)
    return parser


def _shared() -> dict[str, argparse.Action]:
    actions = (action for action in _parser()._actions if action.dest not in _LEFT_OUT)
    return {action.option_strings[-1].removeprefix("--"): action for action in actions}


class _Keep(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        word = option.replace("--plunge-", "--", 1) + ("" if self.nargs == 0 else f"={value}")
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or ()), word])


def add(parser: pytest.Parser) -> None:
    group = parser.getgroup("plunge-conformance", "MCP conformance scenarios")
    group.addoption("--plunge", action="store_true", dest=_BUNDLED, help="add the bundled suites")
    group.addoption(
        "--plunge-path",
        action="append",
        dest=_PATHS,
        metavar="PATH",
        help="add this scenario file, or every YAML file in this folder",
    )
    for name, action in _shared().items():
        text = _HELP.get(action.dest, action.help or "").replace("%(default)s", str(action.default))
        shape: dict[str, Any] = {"nargs": action.nargs, "metavar": action.metavar or name.upper()}
        group.addoption(f"--plunge-{name}", action=_Keep, dest=_WORDS, help=text, **shape)
    parser.addini(
        FILES,
        "glob patterns of the files that hold scenarios",
        type="args",
        default=["*.plunge.yaml", "*.plunge.yml"],
    )


def are_given(config: pytest.Config) -> bool:
    return any(config.getoption(name) for name in (_WORDS, _BUNDLED, _PATHS))


def name_scenarios(config: pytest.Config) -> bool:
    return are_given(config) and bool((args := parse(config)).paths or args.suite)


def parse(config: pytest.Config) -> argparse.Namespace:
    """What `run` would have made of the same options."""
    words = [*(config.getoption(_WORDS) or ())]
    if config.getoption(_BUNDLED):
        words += ["--suite=plungeai", "--suite=mcp"]
    if paths := config.getoption(_PATHS):
        words += ["--", *paths]
    try:
        args = _parser().parse_args(words)
    except argparse.ArgumentError as error:
        raise pytest.UsageError(respelled(str(error))) from None
    # A test may change the working directory before the reports are written.
    args.out = config.invocation_params.dir / args.out
    return args


@cache
def _names() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])--(?=(?:{'|'.join(_shared())})(?![\w-]))")


def respelled(text: str) -> str:
    """Advice that names options of `run`, with their names in pytest."""
    return _names().sub("--plunge-", text)
