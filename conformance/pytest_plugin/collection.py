"""From files and options to items, and from the selected items to a suite."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from .. import suites
from ..cli import selection
from ..engine.scheduler import phase
from ..errors import UsageError
from ..language import loader
from ..language.model import Scenario
from . import options, registry
from .execution import Execution
from .outcomes import ScenarioItem

_NAME = "plunge-conformance-collection"


@contextmanager
def _raising(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise kind(options.respelled(str(error))) from None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[ScenarioItem]:
        with _raising(self.CollectError):
            scenarios = Collection.of(self.config).read(self.path)
        for scenario in scenarios:
            yield ScenarioItem.from_parent(self, name=scenario.id, scenario=scenario)


class NamedScenarios(pytest.Collector):
    """The files that options name, wherever they lie."""

    def collect(self) -> Iterator[pytest.Collector]:
        with _raising(self.CollectError):
            files = Collection.of(self.config).named_files()
        for file in files:
            home = Path(suites.__file__).parent
            naming: dict[str, Any] = {}
            if file.is_relative_to(home):
                naming["nodeid"] = file.relative_to(home).as_posix()
            elif not file.is_relative_to(self.config.rootpath):
                naming["nodeid"] = file.name
            yield ScenarioFile.from_parent(self, path=file, **naming)


class Collection:
    """A plugin that is registered when the first scenario file turns up."""

    def __init__(self, config: pytest.Config) -> None:
        self._config, self._args = config, options.parse(config)
        self._reader = loader.Reader(suites.PRODUCT.dialect)
        self._named: list[Path] = []
        self._files: dict[Path, Path] = {}
        """The files that were read, by their real place, as they are shown."""
        self._suite = loader.Suite((), {}, frozenset(), "")
        self._unmatched: list[str] = []

    @classmethod
    def of(cls, config: pytest.Config) -> "Collection":
        return registry.the(cls, config, _NAME)

    def of_file(self, file: Path, parent: pytest.Collector) -> list[pytest.Collector]:
        if not loader.may_hold_scenarios(file):
            return []
        return [ScenarioFile.from_parent(parent, path=file)]

    def of_options(self, session: pytest.Session) -> pytest.Collector:
        return NamedScenarios.from_parent(session, name="plunge", nodeid="plunge")

    def named_files(self) -> list[Path]:
        """Without those that pytest has come across by itself."""
        named = selection.paths(self._args)
        scenarios = suites.load(named, self._reader).scenarios
        files = map(Path, dict.fromkeys(scenario.file for scenario in scenarios))
        self._named = named
        return [file.absolute() for file in files if file.resolve() not in self._files]

    def read(self, file: Path) -> list[Scenario]:
        here = Path.cwd()
        bundled = any(map(file.is_relative_to, suites.BUNDLED.values()))
        shown = file.relative_to(here) if file.is_relative_to(here) and not bundled else file
        scenarios = self._reader.scenarios(shown)
        self._files[file.resolve()] = shown
        return scenarios

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if not self._files:
            return
        with _raising(pytest.UsageError):
            whole = suites.load([*self._named, *self._files.values()], self._reader)
            self._suite = selection.select(whole, self._args)
        self._unmatched = selection.unmatched(whole, self._args)
        chosen = {scenario.id for scenario in self._suite.scenarios}
        kept: list[pytest.Item] = []
        dropped: list[pytest.Item] = []
        for item in items:
            unwanted = isinstance(item, ScenarioItem) and item.name not in chosen
            (dropped if unwanted else kept).append(item)
        if dropped:
            self._config.hook.pytest_deselected(items=dropped)
        # An account that may be emptied should first show the data that it has.
        items[:] = _in_phases(kept) if self._args.throwaway or self._args.target else kept

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        option = self._config.option
        scenarios = {i.name: i.scenario for i in session.items if isinstance(i, ScenarioItem)}
        broken = session.testsfailed and not option.continue_on_collection_errors
        if scenarios and not (broken or option.collectonly or option.setuponly):
            suite = replace(self._suite, scenarios=tuple(scenarios.values()))
            with _raising(pytest.UsageError):
                execution = Execution(self._config, self._args, suite, self._unmatched)
            self._config.pluginmanager.register(execution)
        return (yield)


def _in_phases(items: list[pytest.Item]) -> list[pytest.Item]:
    ours = (item for item in items if isinstance(item, ScenarioItem))
    ordered = iter(sorted(ours, key=lambda item: phase(item.scenario)))
    return [next(ordered) if isinstance(item, ScenarioItem) else item for item in items]
