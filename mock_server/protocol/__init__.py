"""MCP without any I/O: JSON-RPC, the methods of each revision, and Streamable HTTP."""
