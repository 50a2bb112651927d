from support.wire_client import skip_time

__all__ = ["skip_time"]
