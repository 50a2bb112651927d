import base64
import json
import random
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, quote_plus

import pytest

from plunge_conformance.wire.secrets import MASK, Redactor
from plunge_conformance.wire.target import Secret

KEY = 'pk/4f+9a "Zq&7\\Lm?>é'


def knowing(*secrets):
    redactor = Redactor()
    for secret in secrets:
        redactor.add(secret)
    return redactor


@pytest.mark.parametrize(
    "echo",
    [
        KEY,
        json.dumps(KEY)[1:-1],
        json.dumps(KEY)[1:-1].replace("/", "\\/"),
        json.dumps(json.dumps(KEY)[1:-1])[1:-1],
        quote(KEY),
        quote(KEY, safe=""),
        quote_plus(KEY),
        base64.b64encode(KEY.encode()).decode(),
        base64.urlsafe_b64encode(KEY.encode()).decode(),
    ],
)
def test_an_echo_is_masked_at_any_offset(echo):
    redactor = knowing(Secret("KEY", KEY + "\n"))
    for before in ("x" * length for length in range(12)):
        assert redactor.text(f"{before}{echo}") == f"{before}{MASK}"
        assert redactor.text(f"{before}{echo}y{echo}z") == f"{before}{MASK}y{MASK}z"


@pytest.mark.parametrize("before", ["Bearer ", "Bearer: ", "Bearer = "])
def test_a_key_inside_a_longer_base64_text_is_masked(before):
    encoded = base64.b64encode(f"{before}{KEY} ok".encode()).decode()
    left, right = knowing(KEY).text(encoded).split(MASK)
    assert len(left + right) <= (len(before) + 3) * 4 // 3 + 5


def test_overlapping_secrets_leave_nothing():
    assert knowing("test-key", "test-key-2", "key-2-more").text("test-key-2-more!") == f"{MASK}!"


def test_short_values_do_not_shred_ordinary_text():
    assert knowing("2", "", "pass").text("2 passed: pass.") == f"2 passed: {MASK}."


def test_data_is_copied_with_names_and_values_masked():
    data = {KEY: [f"a {KEY}", 1, None, True, 1234567890]}
    assert knowing(KEY, "1234567890").data(data) == {MASK: [f"a {MASK}", 1, None, True, MASK]}
    assert KEY in data


def test_thousands_of_keys_added_and_used_from_many_threads():
    chance = random.Random(1)
    keys = [f"pk_live_{chance.randbytes(16).hex()}" for _ in range(2000)]
    redactor = Redactor()

    def use(key):
        redactor.add(key)
        return redactor.text(f"pk_live_other {key}")

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(use, keys)) == {f"pk_live_other {MASK}"}
