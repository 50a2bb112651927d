from support.harness import harness, mock, served_mock

__all__ = ["harness", "mock", "served_mock"]
