// node host.mjs: stands in for a host on Windows. It reads `{ entry, calls }` from its standard input,
// starts the entry as it is written, and prints the names of its tools and the text of each answer.
import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const { entry, calls } = JSON.parse(fs.readFileSync(0, 'utf8'));
const client = new Client({ name: 'host', version: '1' });
await client.connect(new StdioClientTransport({ ...entry, env: { ...process.env, ...entry.env } }));
const { tools } = await client.listTools();
const answers = [];
for (const call of calls) {
  const { content } = await client.callTool(call);
  answers.push(content.map(({ text }) => text).join('\n'));
}
await client.close();
console.log(JSON.stringify({ tools: tools.map(({ name }) => name), answers }));
