// Drives a server with the official TypeScript SDK. Takes a plan as JSON on stdin, and prints what it saw.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const plan = JSON.parse(readFileSync(0, "utf8"));
const require = createRequire(`${plan.modules}/`);
const sdk =
  plan.major === 1
    ? {
        ...require("@modelcontextprotocol/sdk/client/index.js"),
        ...require("@modelcontextprotocol/sdk/client/stdio.js"),
        ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
      }
    : { ...require("@modelcontextprotocol/client"), ...require("@modelcontextprotocol/client/stdio") };

const transport = plan.url
  ? new sdk.StreamableHTTPClientTransport(new URL(plan.url), {
      requestInit: { headers: { Authorization: `Bearer ${plan.token}` } },
    })
  : new sdk.StdioClientTransport({ command: plan.command, args: plan.args });
const client = new sdk.Client({ name: "test", version: "0" }, { versionNegotiation: { mode: "auto" } });
await client.connect(transport);
const { tools } = await client.listTools(); // from here on, it checks results against the output schemas
const results = [];
for (const [name, given] of plan.calls) {
  results.push(await client.callTool({ name, arguments: given }).catch((error) => ({ code: error.code })));
}
await client.close();
process.stdout.write(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
