from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from plunge_conformance.wire.sse import EventParser

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
lines = st.text(st.sampled_from("a :{\t\u2028\u0085\x0b\x0c\x1c\ufeffé😀"), max_size=8)
events = st.lists(
    st.lists(lines, min_size=1, max_size=3).filter(lambda e: "a" in "".join(e)), max_size=4
)
noise = st.sampled_from(["", ": comment", ":", "unknown: x", "id: 7", "retry: x", "event: message"])
fragments = st.sampled_from(
    [
        b"data",
        b"id",
        b"retry",
        b"event",
        b":",
        b" ",
        b"1",
        b"\n",
        b"\r",
        b"\xef\xbb\xbf",
        b"\xff",
        b"\0",
    ]
)


def parse(stream, cuts=()):
    parser = EventParser()
    edges = [0, *sorted(cuts), len(stream)]
    chunks = [stream[start:end] for start, end in pairwise(edges)]
    found = [data for chunk in chunks for data in parser.feed(chunk)]
    return found, parser.last_id, parser.retry_seconds


@seeded
@given(events, st.sampled_from(["\n", "\r", "\r\n"]), st.sampled_from(["", "\ufeff"]), st.data())
def test_what_is_written_is_read_however_it_is_cut(written, newline, mark, data):
    rows = []
    for event in written:
        for line in event:
            rows += filter(None, [data.draw(noise), f"data: {line}"])
        rows.append("")
    stream = (mark + "".join(row + newline for row in rows)).encode()
    cuts = data.draw(st.lists(st.integers(0, len(stream)), max_size=8))
    assert parse(stream, cuts)[0] == ["\n".join(event) for event in written]


@seeded
@given(st.lists(fragments | st.just(b"data: x\r\n"), max_size=40).map(b"".join))
def test_any_bytes_read_the_same_one_at_a_time(stream):
    assert parse(stream, range(len(stream))) == parse(stream)


def test_only_a_finished_event_counts():
    assert parse(b"id: 1\nretry: 250\ndata\n\nid: 2\ndata: x\n") == ([], "1", 0.25)
