// `recall` on the official TypeScript SDK: node sdk_server.mjs STORES.json json|sse
// Prints its address. One session lasts, so that no server is built for each request.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const stores = Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")));
const server = new McpServer({ name: "peer", version: "1" });
const inputSchema = z.object({ action: z.enum(["recall"]) });
server.registerTool("plungeai_memory", { inputSchema }, async () => ({
  content: [{ type: "text", text: stores.map((entries) => entries.join("\n§\n")).join("\n\n") }],
}));

const transport = new NodeStreamableHTTPServerTransport({
  sessionIdGenerator: randomUUID,
  enableJsonResponse: process.argv[3] === "json",
});
await server.connect(transport);
const http = createServer((request, response) => transport.handleRequest(request, response));
http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
