from support.harness import harness, mock, served_mock
from support.wire_client import skip_time

__all__ = ["harness", "mock", "served_mock", "skip_time"]
