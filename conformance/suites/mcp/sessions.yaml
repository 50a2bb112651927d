id: mcp/session
needs: http
steps:
  - use: own-session
  - assume: {"the server issues session ids, which is optional": "${session != null}"}
  - covers: mcp.session.id
    check: {the id is visible ASCII: "${session and not find('[^!-~]', session)}"}
  - use: initialize
    with: {version: "${revision}"}
  - covers: mcp.session.unguessable
    check:
      the next id differs: "${answer.headers['mcp-session-id'] != session}"
      the id has 16 characters or more: "${len(session) >= 16}"
  - http: DELETE
    headers: {Mcp-Session-Id: "${session}", MCP-Protocol-Version: "${stated}"}
    covers: mcp.session.delete
    expect: {status: [2xx, 405]}
  - when: "${answer.status < 300}"
    covers: mcp.session.ended
    each: {message: [{id: "${tag}", method: tools/list}, {id: "${tag}-2", method: ping}]}
    http: POST
    headers: {Mcp-Session-Id: "${session}", MCP-Protocol-Version: "${stated}"}
    json: {jsonrpc: "2.0", id: "${message.id}", method: "${message.method}"}
    expect: {status: 404}
  - rpc: tools/list
    headers: {Mcp-Session-Id: null}
    covers: mcp.session.missing
    expect: {status: [200, 400]}
  - rpc: tools/list
    headers: {Mcp-Session-Id: 00000000-0000-4000-8000-000000000000}
    covers: mcp.session.unknown
    expect: {status: 404}
