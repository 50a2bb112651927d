"""The command's own promises: seeds, time, files and exit status."""

import json

from plunge_conformance.engine.tags import PATTERN
from plunge_conformance.fuzz import edges, samples
from plunge_conformance.fuzz.writing import document, spelled
from support.fuzzing import ORDERS, changed, found, fuzz, plain_server
from support.harness import arguments
from support.raw_server import FOREVER

LOOSE = changed("limit", maximum=101)


def sent(server):
    calls = (arguments(request) for request in server.calls if request.method == "tools/call")
    return [PATTERN.sub(samples.TAG, json.dumps(given)) for given in calls]


def test_a_seed_repeats_the_generated_cases(harness):
    def cases(seed):
        with plain_server(tool=lambda *_: None) as server:
            fuzz(harness, f"--url {server.url} --phase generated --effort 0.1 --seed {seed}")
        return sorted(sent(server))

    assert cases(7) == cases(7) != cases(8)


def test_the_time_limit_cuts_off_a_call_that_may_take_longer(harness):
    with plain_server(tool=lambda *_: [FOREVER]) as server:
        ran = fuzz(harness, f"--url {server.url} --timeout {FOREVER} --max-time 1")
    assert (ran.status, found(ran), ran.report["interrupted"]) == (3, {}, False)


def test_a_known_failure_is_excused_until_it_is_mended(harness):
    options = "--phase boundaries --baseline known.yaml --url"
    with plain_server(enforced=LOOSE) as faulty, plain_server() as mended:
        fuzz(harness, options, faulty.url, "--update-baseline")
        excused = fuzz(harness, options, faulty.url, "--seed=2")
        assert (excused.status, len(found(excused))) == (0, 1)
        (harness.out / "findings" / "mine.yaml").write_text("id: mine")
        assert fuzz(harness, options, mended.url).status == 1
    assert [path.name for path in (harness.out / "findings").iterdir()] == ["mine.yaml"]


def test_a_tool_that_the_server_lacks_is_bad_usage(harness):
    with plain_server() as server:
        ran = fuzz(harness, f"--url {server.url} --tool order")
    assert (ran.status, "`orders`" in ran.printed) == (2, True)


def test_a_written_case_sends_the_very_arguments_that_were_tried(harness):
    values = [edge.value for edge in edges.of_arguments(ORDERS, samples.sample(ORDERS))]
    texts = ["no", "1e3", "0o7", f"$${samples.TAG}", "${tag}", "<a:int>", "\x85\ufeff\ufffe"]
    values += [{text: text} for text in texts] + [{"n": 1e-7}, {"n": -1e300}]
    steps = [{"call": "orders", "with": spelled(value)} for value in values]
    with plain_server(enforced={}, tool=lambda *_: None) as server:
        assert harness.run(document({"id": "s", "steps": steps}).encode(), server.url).status == 0
    assert sent(server) == list(map(json.dumps, values))
