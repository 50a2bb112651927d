"""Compiling `expect` and `given` into named checks, with the success that goes without saying."""

from collections.abc import Iterator

from .answers import Answer
from .compiler import Compiler, Place
from .expressions import Scope
from .matchers import MATCHERS, Matcher, Miss, Test
from .model import Check

_OUTCOME_KEYS = ("error", "refused", "rpc_error")


def _states_outcome(block: Place) -> bool:
    """Whether the block says what kind of answer it wants, in place of plain success."""
    statuses = block["status"].one_or_many() if "status" in block.value else []
    return any(key in block.value for key in _OUTCOME_KEYS) or any(
        not status.text.startswith("2") for status in statuses
    )


def uses(place: Place, matcher: str) -> bool:
    return any(
        matcher in block.value or ("any_of" in block.value and uses(block["any_of"], matcher))
        for block in place.one_or_many()
    )


def named(place: Place, matcher: Matcher, compiler: Compiler) -> Iterator[tuple[str, int, Test]]:
    """A matcher's tests with their lines. A second test is `contains.2`, and so on."""
    for number, (item, test) in enumerate(matcher(place, compiler), 1):
        yield (place.key if number == 1 else f"{place.key}.{number}"), item.line, test


def checks(
    place: Place, compiler: Compiler, covers: tuple[str, ...], success: Test | None
) -> tuple[Check, ...]:
    """The checks of one block or a list of blocks. `success` applies unless they say otherwise."""
    blocks = place.one_or_many()
    if any(map(_states_outcome, blocks)):
        success = None
    found = []
    if success and not any("any_of" in block.value for block in blocks):
        found.append(Check("error", place.line, success, covers))
    for number, block in enumerate(blocks, 1):
        own = (
            tuple(i.text for i in block["covers"].one_or_many()) if "covers" in block.value else ()
        )
        prefix = "" if number == 1 else f"{number}."
        for member in block.members():
            if member.key == "any_of":
                test = _any_of(member, compiler, success)
                found.append(Check(f"{prefix}any_of", member.line, test, own or covers))
            elif member.key != "covers":
                found += (
                    Check(prefix + name, line, test, own or covers)
                    for name, line, test in named(member, MATCHERS[member.key], compiler)
                )
    return tuple(found)


def _any_of(place: Place, compiler: Compiler, success: Test | None) -> Test:
    branches = [checks(branch, compiler, (), success) for branch in place.members()]

    def test(answer: Answer, scope: Scope) -> Miss | None:
        misses = []
        for branch in branches:
            trial = dict(scope)
            miss = next(filter(None, (check.test(answer, trial) for check in branch)), None)
            if miss is None:
                scope.update(trial)
                return None
            misses.append(miss)
        return Miss(
            "no alternative holds: " + "; ".join(dict.fromkeys(miss.message for miss in misses)),
            "\nor: ".join(miss.expected for miss in misses if miss.expected),
            answer.text or misses[0].actual,
        )

    return test
