"""How much a target can make us read, keep or wait. docs/connecting.md states the same figures."""

ANSWER_BYTES = 16 * 1024 * 1024
"""All that answers one call, after decompression. On stdio, also one line."""

DEPTH = 128
CONTAINERS = 250_000
"""Arrays and objects in one message. An empty one takes 3 bytes to send and 64 to hold."""

MESSAGES = 50_000
REDIRECTS = 5
TOOL_PAGES = 1_000

RATE_LIMIT_TRIES = 6
"""Refusals of one call in a row, while no other request gets through either."""

RATE_LIMIT_SECONDS = 60.0
