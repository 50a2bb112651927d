"""Speaking MCP to a target, and recording what was said."""
