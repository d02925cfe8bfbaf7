// node scripts/record-transcript.mjs: has the real Claude Code hold a conversation with a subagent and a compaction in
// the isolated rig, and writes its log to test/fixtures/transcripts. Needs what the wire tests need.
// The host's wording is not ours to publish, so each text that we did not write is replaced by its size.
import fs from 'node:fs';
import path from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { RECORDED, standInFor } from '../test/support/recorded-transcript.mjs';
import { Sandbox } from '../test/support/sandbox.mjs';
import { lines } from '../test/support/transcripts.mjs';
import { setup as installHosts } from '../test/wire/rig/install.mjs';
import { isolated } from '../test/wire/rig/isolate.mjs';
import { toolsOf } from '../test/wire/rig/request-size.mjs';
import { HOME, WORKSPACE } from '../test/wire/rig/setups.mjs';
import { isSubagentRequest, SESSIONS, writeSessionWorkspace } from '../test/wire/sessions.mjs';

const PROMPTS = ['Count the stock', '/compact', 'Go on'];
/** The other records repeat the requests, or are the host's own bookkeeping. */
const RECORD_TYPES = ['user', 'assistant', 'system', 'attachment', 'api-request-shape'];
const FIELDS = `type subtype uuid parentUuid timestamp version isSidechain isMeta isCompactSummary agentId message
  toolUseResult compactMetadata attachment rendered shape`.split(/\s+/);
const encoding = getEncoding('o200k_base');
const ours = new Set([...PROMPTS, ...SESSIONS.claude.script.flatMap(({ args }) => Object.values(args))]);

const pick = (fields, names) => Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
const sizeOf = (text) => standInFor(encoding.encode(text).length);

function withoutWording(_, value) {
  if (typeof value !== 'string' || /^[\w.:-]*$/.test(value)) return value;
  return ours.has(value) ? value.replace(`${WORKSPACE}/`, '') : sizeOf(value);
}

function trimmed(record) {
  const kept = pick(record, FIELDS);
  if (kept.toolUseResult) kept.toolUseResult = pick(kept.toolUseResult, ['agentId', 'agentType']);
  if (kept.attachment) kept.attachment = pick(kept.attachment, ['type', 'systemPrompt']);
  if (kept.shape) {
    const tools = kept.shape.tools.map(({ name, ...definition }) => ({
      name,
      description: JSON.stringify(definition),
    }));
    kept.shape = { system: kept.shape.system, tools };
  }
  return kept;
}

function publishable(file, text) {
  const records = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const kept = file.endsWith('.jsonl')
    ? records.filter(({ type }) => RECORD_TYPES.includes(type)).map(trimmed)
    : records;
  return lines(...JSON.parse(JSON.stringify(kept, withoutWording)));
}

installHosts();
const box = writeSessionWorkspace(new Sandbox());
const [first, , last, { stdout }] = await isolated(box, [
  { setup: 'claude', prompt: PROMPTS[0], ...SESSIONS.claude },
  ...PROMPTS.slice(1).map((prompt) => ({ setup: 'claude', prompt, args: ['--continue'] })),
  // Prints each line of each log after the file's name and a zero byte.
  {
    command: ['grep', '-rZ', '--include=*.jsonl', '--include=*.meta.json', '', '.'],
    cwd: `${HOME}/.claude/projects/${WORKSPACE.replaceAll('/', '-')}`,
  },
]);
box.remove();

const logs = {};
for (const [file, line] of stdout
  .trim()
  .split('\n')
  .map((row) => row.split('\0')))
  logs[file] = `${logs[file] ?? ''}${line}\n`;
fs.rmSync(RECORDED, { recursive: true, force: true });
for (const [file, text] of Object.entries(logs)) {
  fs.mkdirSync(path.dirname(path.join(RECORDED, 'log', file)), { recursive: true });
  fs.writeFileSync(path.join(RECORDED, 'log', file), publishable(file, text));
}

// What the model was really sent, for tests to hold the log's reading against.
const sent = [...first.requests, ...last.requests].filter(({ body }) => toolsOf(body).length > 0);
const usageOf = (isChild) =>
  sent.filter(({ body }) => isSubagentRequest(body) === isChild).map(({ usage }) => pick(usage, ['input', 'output']));
fs.writeFileSync(path.join(RECORDED, 'usage.json'), lines({ main: usageOf(false), subagent: usageOf(true) }));
