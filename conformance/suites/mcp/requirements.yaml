page: MCP specification
section: Every message
requirements:
  mcp.wire.jsonrpc:
    required: Every message is JSON-RPC 2.0, and a response has its request's id and either a result or an error.
