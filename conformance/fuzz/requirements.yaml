page: MCP specification
section: Tools
requirements:
  fuzz.accepts-valid: {required: Arguments that fit a tool's inputSchema are not refused as breaking it.}
  fuzz.refuses-invalid: {required: "Arguments that break a tool's inputSchema are refused, and change nothing."}
  fuzz.answers: {required: "No arguments make a tool call crash, hang or get a malformed answer."}
  fuzz.handles-errors: {advisory: "A tool that cannot do what it is asked says why, and raises no unexpected exception."}
