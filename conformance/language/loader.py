"""From paths to a suite: scenarios with their cases spelled out, and the requirements they name."""

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import UsageError
from ..results import Requirement
from . import catalogue, documents, formats
from .compiler import Compiler, Dialect, Place
from .documents import Document, at
from .model import AccountKind, Scenario
from .steps import StepCompiler

SHARED = "_shared.yaml"
MAX_CASES = 1000
NOT_SCENARIOS = {"requirements", "plunge-conformance", "baseline"}
"""Stems of our other YAML files, which a folder of scenarios may hold too."""


@dataclass(frozen=True, slots=True)
class Suite:
    """`own` names the requirements of the catalogues that came with these scenarios."""

    scenarios: tuple[Scenario, ...]
    requirements: Mapping[str, Requirement]
    own: frozenset[str]
    digest: str


def load(
    paths: Sequence[Path],
    dialect: Dialect,
    catalogues: Iterable[Path] = (),
    reader: "Reader | None" = None,
) -> Suite:
    """Read files and folders. `catalogues` hold requirements that any scenario may name."""
    files = list({file.resolve(): file for path in paths for file in _files(path)}.values())
    beside = [path / catalogue.NAME for path in paths if path.is_dir()]
    beside += [file.parent / catalogue.NAME for file in files]
    found = {path.resolve(): path for path in dict.fromkeys(beside) if path.is_file()}
    every = {**{path.resolve(): path for path in catalogues}, **found}
    read = {resolved: catalogue.read(path) for resolved, path in every.items()}
    requirements = catalogue.merge(read.values())

    reader = reader or Reader(dialect)
    scenarios: dict[str, Scenario] = {}
    for scenario in itertools.chain.from_iterable(map(reader.scenarios, files)):
        first = scenarios.setdefault(scenario.id, scenario)
        if first is not scenario:
            raise at(
                scenario.file,
                scenario.line,
                f"the id `{scenario.id}` is already used at {first.file}:{first.line}; rename one",
            )
    whole = {(path / catalogue.NAME).resolve() for path in paths if path.is_dir()} & found.keys()
    return Suite(
        tuple(scenarios.values()),
        requirements,
        frozenset(requirement.id for path in whole for requirement in read[path]),
        _digest([*files, *reader.shared_files(), *found.values()]),
    )


def may_hold_scenarios(file: Path) -> bool:
    ours = file.stem in NOT_SCENARIOS or file.name == SHARED
    return file.suffix.lower() in (".yaml", ".yml") and not ours


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(
        file
        for file in path.rglob("*")
        if may_hold_scenarios(file)
        and not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
    )
    if not found:
        raise UsageError(f"{path}: no .yaml or .yml scenario files in this folder")
    return found


def _digest(files: Iterable[Path]) -> str:
    """The same wherever the files lie, and whichever line endings git gave them."""
    parts = (hashlib.sha256(f.read_bytes().replace(b"\r\n", b"\n")).digest() for f in files)
    return "sha256:" + hashlib.sha256(b"".join(sorted(parts))).hexdigest()


Library = dict[tuple[str, str], Place]
"""Named fragments and cases, by kind and name."""


class Reader:
    """Reads each file once, so that a caller may ask for files one by one and then `load` all."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._known: dict[Path, list[Scenario]] = {}
        self._shared: dict[Path, Library] = {}

    def shared_files(self) -> list[Path]:
        return [path for path, library in self._shared.items() if library]

    def scenarios(self, file: Path) -> list[Scenario]:
        if file not in self._known:
            self._known[file] = list(self._scenarios(file))
        return self._known[file]

    def _scenarios(self, file: Path) -> Iterator[Scenario]:
        found = _read(file)
        if not found:
            raise UsageError(f"{file}: no scenario in this file")
        shared = file.parent / SHARED
        if shared not in self._shared:
            self._shared[shared] = _library(_read(shared)) if shared.is_file() else {}
        library = {**self._shared[shared], **_library(found)}
        for document in found:
            if "id" in document.value:
                yield from self._cases(document, library)

    def _cases(self, document: Document, library: Library) -> Iterator[Scenario]:
        def field(key: str) -> Place:
            return Place(document.file, document.value, key)

        def words(key: str) -> tuple[str, ...]:
            return tuple(item.text for item in field(key).one_or_many()) if key in keys else ()

        keys, compiler = document.value, Compiler(self._dialect)
        axes = []
        for axis in field("matrix").members() if "matrix" in keys else ():
            values = _named(library, "cases", axis) if isinstance(axis.value, str) else axis
            axes.append([(axis.key, _label(v), compiler.value(v)) for v in values.members()])
            compiler.define(axis.key, axis)
        if math.prod(map(len, axes)) > MAX_CASES:
            raise field("matrix").error(f"a matrix has at most {MAX_CASES:,} cases")
        compiler.take_reads(), compiler.take_binds()

        reader = StepCompiler(compiler, lambda place: _named(library, "fragment", place))
        covers = words("covers")
        steps = reader.steps(field("steps"), covers)
        covered = tuple(dict.fromkeys((*covers, *reader.covered)))
        cleanup = reader.steps(field("cleanup"), ()) if "cleanup" in keys else ()
        scenario = Scenario(
            id=field("id").text,
            title=keys.get("title", ""),
            file=document.file,
            line=field("id").line,
            covers=covered,
            account=AccountKind(keys.get("account", AccountKind.ANY)),
            needs=words("needs"),
            holds=words("holds"),
            case={},
            steps=steps,
            cleanup=cleanup,
            phrases=tuple(compiler.phrases),
            resend=keys.get("resend", False),
        )
        if not axes:
            yield scenario
            return
        for case in itertools.product(*axes):
            labels = ",".join(label for _, label, _ in case)
            chosen = {name: value for name, _, value in case}
            yield replace(scenario, id=f"{scenario.id}[{labels}]", case=chosen)


def _read(file: Path) -> list[Document]:
    found = documents.read(file)
    for document in found:
        formats.validate(document, "scenario")
    return found


def _library(found: Iterable[Document]) -> Library:
    library: Library = {}
    for document in found:
        for kind, body in (("fragment", "steps"), ("cases", "values")):
            if kind in document.value:
                place = Place(document.file, document.value, body)
                if library.setdefault((kind, document.value[kind]), place) is not place:
                    raise at(document.file, document.line, f"this {kind} name is already used")
    return library


def _named(library: Library, kind: str, place: Place) -> Place:
    if (kind, place.value) not in library:
        known = [name for sort, name in library if sort == kind]
        raise place.error(
            f"no {kind} `{place.value}` in this file or in {SHARED} beside it"
            + formats.suggestion(place.value, known)
        )
    return library[kind, place.value]


def _label(place: Place) -> str:
    if isinstance(place.value, dict) and "name" in place.value:
        return place["name"].text
    short = not isinstance(place.value, dict | list) and len(place.text) <= 40
    return place.text if short and place.text.isprintable() else str(place.key + 1)
