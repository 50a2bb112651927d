"""The fuzzer. It knows MCP and JSON Schema; a suite adds its product through a `Playbook`."""
