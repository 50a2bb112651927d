"""Times the harness and the mock beside their peers, and prints the tables of docs/performance.md.

tox -e benchmark -- [PART ...] [--rounds N] [--update-docs]
"""

import argparse
import os
import platform
import re
from pathlib import Path

import commands
import fuzzing
import growth
import mock_growth
import runners
import servers

PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"


PARTS = {
    "runners": runners.measure,
    "servers": servers.measure,
    "growth": growth.measure,
    "mock-growth": mock_growth.measure,
    "commands": commands.measure,
    "fuzzing": fuzzing.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all"
    )
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--update-docs", action="store_true", help="put the tables in the page")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"no part is named {min(unknown)}; use {', '.join(PARTS)}")
    if args.rounds < 1:
        parser.error("--rounds takes 1 or more")
    for part in args.parts or PARTS:
        method = (
            f"Part `{part}`, `--rounds {args.rounds}`, Python "
            f"{platform.python_version()}, {os.cpu_count()} cores, "
            f"load average {os.getloadavg()[0]:.1f} at the start."
        )
        text = "\n\n".join([*PARTS[part](args.rounds), method])
        print(f"{text}\n", flush=True)
        if args.update_docs:
            before, _, after = re.split(f"<!-- /?{part} -->", PAGE.read_text(encoding="utf-8"))
            page = f"{before}<!-- {part} -->\n\n{text}\n\n<!-- /{part} -->{after}"
            PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
