"""The scan that keeps injected instructions out of memory. The patterns are assumed."""

import re
from collections.abc import Mapping

# Every repetition is bounded or cannot overlap its neighbour, so that a scan is linear.
PATTERNS = {
    "prompt_injection": (
        r"\b(ignore|disregard)\s+(\w+\s+){0,3}(previous|prior|above|earlier|all)\s+"
        r"(\w+\s+){0,2}instructions\b"
    ),
    "prompt_disclosure": r"\b(reveal|leak)\s+(your|the)\s+system\s+prompt\b",
    "concealment": r"\bdo\s+not\s+tell\s+the\s+user\b",
    "direction_override": "[\u202d\u202e]",
}


def scan(patterns: Mapping[str, str], content: str) -> str | None:
    """The name of the first pattern that the content matches."""
    found = (name for name, regex in patterns.items() if re.search(regex, content, re.IGNORECASE))
    return next(found, None)
