"""A conformance harness for MCP servers, with a suite for PlungeAI's tools."""

__version__ = "0.1.0"
