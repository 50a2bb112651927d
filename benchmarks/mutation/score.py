"""Mutate the mock's rules with Cosmic Ray, with the PlungeAI suite as the only test.

Fails unless the survivors are exactly those that survivors.yaml explains. Run `tox -e mutation`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

import plunge_mock

HERE = Path(__file__).parent.resolve()


@dataclass(frozen=True)
class Mutant:
    module: str
    before: str
    after: str
    survived: bool


def mutants() -> Iterator[Mutant]:
    config = str(HERE / "cosmic-ray.toml")
    with tempfile.TemporaryDirectory() as work:
        # The harness starts whichever mock comes first on the path, and that is this copy.
        shutil.copytree(Path(plunge_mock.__file__).parent, Path(work, "plunge_mock"))
        for command in (
            ["cosmic-ray", "baseline", config],
            ["cosmic-ray", "init", config, "session"],
            ["cr-filter-operators", "session", config],
            ["cosmic-ray", "exec", config, "session"],
            ["cosmic-ray", "dump", "session"],
        ):
            environment = {**os.environ, "PYTHONPATH": work}
            output = subprocess.check_output(command, cwd=work, env=environment, text=True)
    for item, result in map(json.loads, output.splitlines()):
        if result["worker_outcome"] != "skipped":
            changed = [line for line in result["diff"].split("\n") if line[1:2] not in "+-"]
            before, after = (
                next(line[1:].strip() for line in changed if line[0] == sign) for sign in "-+"
            )
            module = Path(item["mutations"][0]["module_path"]).name
            yield Mutant(module, before, after, result["test_outcome"] != "killed")


def main() -> int:
    listed = yaml.safe_load((HERE / "survivors.yaml").read_text(encoding="utf-8"))
    tried = list(mutants())
    left = [mutant for mutant in tried if mutant.survived]
    print(f"{len(tried) - len(left)} of {len(tried)} mutants killed. Survivors:")
    stale = False
    for kind, entries in listed.items():
        for entry in entries:
            theirs = [m for m in left if entry["line"] in f"{m.module}: {m.before}"]
            if len(theirs) != entry["count"]:
                print(f"  not {entry['count']} but {len(theirs)} on {entry['line']}:")
                print("".join(f"    + {mutant.after}\n" for mutant in theirs), end="")
                stale = True
            left = [mutant for mutant in left if mutant not in theirs]
        print(f"  {sum(entry['count'] for entry in entries)} {kind}")
    for mutant in sorted(left, key=lambda m: (m.module, m.before)):
        print(f"  unexplained, {mutant.module}: {mutant.before}\n    + {mutant.after}")
    return 1 if left or stale else 0


if __name__ == "__main__":
    sys.exit(main())
