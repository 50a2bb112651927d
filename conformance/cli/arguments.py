"""The options that several commands share. Declaring them imports nothing heavy."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

DEFAULT_MODEL_RUNS = 50
SETTINGS_FILE = Path("plunge-conformance.yaml")
MAX_JOBS = 256


def number(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        value = kind(text)
        if not least <= value <= most or not math.isfinite(value):
            bound = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
            raise argparse.ArgumentTypeError(f"must be {bound}")
        return value

    parse.__name__ = "number"
    return parse


def _scenario_path(text: str) -> Path:
    if "://" in text:
        raise argparse.ArgumentTypeError("a server's address goes after --url")
    return Path(text)


def add_target(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "target",
        "Keys come from PLUNGE_API_KEY and, for a second account, PLUNGE_API_KEY_2.",
    )
    add, where = group.add_argument, group.add_mutually_exclusive_group().add_argument
    where("--url", help="the MCP endpoint")
    where("--stdio", metavar="CMD", help="start this local server and speak MCP on its stdio")
    where("--target", metavar="NAME", help="a target from the settings file")
    add("--settings", type=Path, metavar="FILE", help=f"for --target (default: {SETTINGS_FILE})")
    add("--rest-url", metavar="URL", help="the REST routes (default: beside the MCP endpoint)")
    add("--control-url", metavar="URL", help="a control API, such as the mock's /control")
    add("--header", action="append", metavar="'NAME: VALUE'", help="send this too, as a secret")
    add("--revision", metavar="DATE", help="the MCP revision to speak (default: negotiated)")
    add("--proxy", metavar="URL", help="default: HTTPS_PROXY, HTTP_PROXY and NO_PROXY")
    add("--ca-file", type=Path, metavar="FILE", help="trust this private CA")
    add("--client-cert", type=Path, metavar="FILE", help="a client certificate, in PEM")
    add("--client-key", type=Path, metavar="FILE", help="its key, if in a file of its own")
    add("--rate", type=number(float, 0.001), metavar="N", help="at most N requests a second")
    seconds: dict[str, Any] = {"type": number(float, 0.001, 3600), "metavar": "SECONDS"}
    add("--timeout", **seconds, help="for a whole call (default: 30, or 300 if it runs a model)")
    add("--max-wait", **seconds, help="for an async run to finish (default: 120)")
    add("--param", action="append", metavar="TOOL.ROLE=NAME", help="name a tool's parameter")
    add("--state-dir", type=Path, metavar="DIR", help="where writes are journalled for cleanup")


def add_permissions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "what the run may do", "By default: only reads on a server, anything on the bundled mock."
    ).add_argument
    add("--allow", action="append", metavar="EFFECTS", help="any of write,permanent,credits")
    add("--allow-tool", action="append", metavar="NAME", help="a tool of unknown effect, or '*'")
    add(
        "--max-model-runs",
        type=number(int, 0),
        metavar="N",
        help=f"cap on calls that cost credits (default: {DEFAULT_MODEL_RUNS}; none on the mock)",
    )
    add("--new-key-cmd", metavar="CMD", help="prints the key of a brand-new throwaway account")
    add("--throwaway", action="store_true", help="the keys' accounts may be emptied")
    add("--show-private", action="store_true", help="do not mask the account's own text")


def add_running(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("running and reporting").add_argument
    add(
        "--out",
        type=Path,
        default=Path("reports/latest"),
        metavar="DIR",
        help="for the reports (default: %(default)s)",
    )
    add("--jobs", type=number(int, 1, MAX_JOBS), metavar="N", help="run N at a time (default: 8)")
    add("--seed", type=int, metavar="N", help="shuffles scenarios, and repeats a fuzzing run")
    add("--fail-fast", action="store_true", help="start nothing after the first failure")
    add("--require-complete", action="store_true", help="any skip makes the run inconclusive")
    add("--style", metavar="NAME", help="start the bundled mock in this conforming style")
    add("--fault", metavar="NAME", help="start the bundled mock with this fault")
    add("-v", "--verbose", action="store_true", help="show every scenario and every failure")


def add_baseline(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("known failures").add_argument
    add("--baseline", type=Path, metavar="FILE", help="checks that are excused")
    add("--update-baseline", action="store_true", help="write what fails now to that file")


def add_scenarios(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=_scenario_path,
        metavar="PATH",
        help="scenario files or folders (default: the bundled suites)",
    )
    parser.add_argument(
        "--suite", action="append", choices=("plungeai", "mcp"), help="a bundled suite"
    )


def add_selection(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "selection", "Each takes * as a wildcard and may be repeated."
    ).add_argument
    add("--id", action="append", metavar="ID", help="scenarios with this id")
    add("--area", action="append", metavar="NAME", help="ids that start with NAME/, such as chat")
    add("--requirement", action="append", metavar="ID", help="scenarios that cover this")
    add("--failed", type=Path, metavar="REPORT", help="what failed or was not judged in that run")
