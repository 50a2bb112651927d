"""Reports built in memory, for testing what renders them."""

from plunge_conformance.results import (
    FORMAT_VERSION,
    Coverage,
    Finding,
    Latency,
    Level,
    Outcome,
    Probed,
    Report,
    Requirement,
    RequirementResult,
    Result,
    TargetInfo,
    Verdict,
)

AWKWARD = (
    "nul\0 esc\x1b[31m csi\x9b \ufffe \ud800 \u202e <script>window.ran=1</script> <!-- ]]> \"'&amp;"
    "\n::error::one\r::error::two\n  ::stop-commands::x ##[error]three ##vso[task.complete]"
    "\n```\n# heading\n`` <img src=x> ![a](b) [c](d) **e** @someone www.example.com | é"
)
SAVED = Requirement("memory.saved", Level.REQUIRED, "A write is confirmed.", "guide", "10.2")
TITLED = Requirement("chat.titled", Level.REQUIRED, "A title has 50 characters.", "guide", "10.1")


def report_of(*results, **fields):
    verdict = Verdict.FAIL if any(result.fails for result in results) else Verdict.PASS
    defaults = {
        "format_version": FORMAT_VERSION,
        "verdict": verdict,
        "command": "run",
        "harness_version": "0.1.0",
        "started": "2027-01-02T12:00:00+00:00",
        "seconds": 1.5,
        "target": TargetInfo("http://127.0.0.1:8000/v1", "2025-11-25"),
    }
    return Report(results=results, **defaults | fields)


def passed(name="chat/passes", **fields):
    return Result(name, Outcome.PASSED, **fields)


def skipped(name="memory/skips", reason="it writes", remedy="--allow write"):
    return Result(name, Outcome.SKIPPED, reason=reason, remedy=remedy)


def errored(name="chat/errs", reason="the connection was cut"):
    return Result(name, Outcome.ERROR, reason=reason)


def finding(**fields):
    defaults = {
        "check": "step-1.text",
        "message": "the answer differs",
        "requirements": (SAVED.id,),
        "file": "memory.yaml",
        "line": 12,
        "expected": "Saved to memory.",
        "actual": "Saved to memory. ",
        "literal": True,
        "request": '{"action": "remember"}',
        "response": '{"text": "Saved to memory. "}',
        "curl": "curl -s http://127.0.0.1:8000/v1 -d '{}'",
        "exchange": 7,
    }
    return Finding(**defaults | fields)


def failed(name="memory/fails", **fields):
    return Result(name, Outcome.FAILED, covers=(SAVED.id,), findings=(finding(**fields),))


def mixed():
    """One result of every standing."""
    return report_of(
        passed(covers=(TITLED.id,), checked=(TITLED.id,)),
        failed(),
        failed("memory/known", excuse="fixed in the next release", requirements=()),
        passed("memory/stale", stale=("step-2.text",)),
        passed("chat/flaky", flaky=True),
        passed("chat/warns", findings=(finding(warning=True, message="no footer"),)),
        skipped(),
        errored(),
        requirements=(
            RequirementResult(SAVED, Outcome.FAILED, ("memory/fails",)),
            RequirementResult(TITLED, Outcome.PASSED, ("chat/passes",)),
        ),
        coverage=Coverage(41, 160, {"--allow write": 55}),
        leftovers=("conversation c-1",),
        choices={"character": "code point"},
        latency={"plungeai_chat": Latency(12, 0.02, 0.09, 0.25)},
        probed=(Probed("plungeai_chat", "message", ("long", "empty"), {"pattern": "unsupported"}),),
    )


def saying(text):
    """A report with `text` in every field that a server or a scenario's author can fill."""
    words = ("check", "message", "file", "expected", "request", "response", "curl")
    miss = dict.fromkeys(words, text) | {"actual": text + text, "requirements": (text,)}
    requirement = Requirement(text, Level.REQUIRED, text, text, text, text)
    return report_of(
        Result(text, Outcome.FAILED, text, text, covers=(text,), findings=(finding(**miss),)),
        failed("known", **miss, excuse=text),
        passed("warns", findings=(finding(**miss, warning=True),), choices={text: text}),
        passed(f"{text}/stale", stale=(text,), flaky=True),
        skipped("skips", text, text),
        errored("errs", text),
        target=TargetInfo(text, text, text, (text,), ({"name": text},)),
        requirements=(RequirementResult(requirement, Outcome.FAILED, (text,)),),
        coverage=Coverage(1, 2, {text: 1}),
        started=text,
        options={text: text},
        problems=(text,),
        leftovers=(text,),
        choices={text: text},
        latency={text: Latency(1, 0, 0, 0)},
        probed=(Probed(text, text, (text,), {text: text}),),
    )
