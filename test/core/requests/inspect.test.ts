import { expect, test } from 'vitest';
import { sandbox } from '../../support/engine';
import { tools } from '../../support/sandbox.mjs';
import { words } from '../../support/transcripts.mjs';

const OWN = [{ name: 'read_file', description: 'Reads.', inputSchema: {} }];
const named = (prefixOf) => [
  ...OWN,
  ...['web', 'web-ext'].flatMap((server) =>
    tools(4, 'page').map((tool) => ({ ...tool, name: prefixOf(server) + tool.name })),
  ),
];
const [SYSTEM, ASK, RESULT] = [words(100), words(10), words(500)];

const BODIES = {
  'Anthropic Messages': {
    model: 'claude-opus-5-6',
    system: [{ type: 'text', text: SYSTEM }],
    tools: named((server) => `mcp__${server}__`).map(({ inputSchema, ...tool }) => ({
      ...tool,
      input_schema: inputSchema,
    })),
    messages: [
      { role: 'user', content: ASK },
      { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'read_file', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: RESULT }] },
    ],
  },
  'OpenAI Chat Completions': {
    model: 'gpt-5.4',
    tools: named((server) => `${server}-`).map(({ inputSchema, ...tool }) => ({
      type: 'function',
      function: { ...tool, parameters: inputSchema },
    })),
    messages: [
      { role: 'system', content: SYSTEM },
      { role: 'user', content: [{ type: 'text', text: ASK }] },
      { role: 'assistant', content: null, tool_calls: [{ id: 'a', function: { name: 'read_file', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'a', content: RESULT },
    ],
  },
  'OpenAI Responses': {
    model: 'gpt-5.4',
    instructions: SYSTEM,
    tools: named((server) => `${server}_`).map(({ inputSchema, ...tool }) => ({
      type: 'function',
      ...tool,
      parameters: inputSchema,
    })),
    input: [
      { role: 'user', content: ASK },
      { type: 'function_call', call_id: 'a', name: 'read_file', arguments: '{}' },
      { type: 'function_call_output', call_id: 'a', output: RESULT },
    ],
  },
  Gemini: {
    systemInstruction: { parts: [{ text: SYSTEM }] },
    tools: [
      {
        functionDeclarations: named((server) => `mcp_${server}_`).map(({ inputSchema, ...tool }) => ({
          ...tool,
          parameters: inputSchema,
        })),
      },
    ],
    contents: [
      { role: 'user', parts: [{ text: ASK }] },
      { role: 'model', parts: [{ functionCall: { name: 'read_file', args: {} } }] },
      { role: 'user', parts: [{ functionResponse: { name: 'read_file', response: { output: RESULT } } }] },
    ],
  },
};

test.each(Object.keys(BODIES))('%s: system prompt, tools by server, history, results and overlap', async (api) => {
  const report = await sandbox({ 'body.json': BODIES[api] }).cliJson(
    'inspect',
    'body.json',
    '--tokenizer',
    'o200k_base',
  );
  expect(report.hostLabel).toBe(`${api} request`);
  expect(report.items[0]).toMatchObject({ name: 'System prompt', resident: 100 });
  expect(report.servers.map(({ name, tools }) => [name, tools])).toEqual([
    ['web', 4],
    ['web-ext', 4],
  ]);
  expect(report.conversation.parts.map(({ name, tokens }) => [name, Math.round(tokens / 10) * 10])).toEqual([
    ['To the agent', 10],
    ['Tool calls', 0],
    ['read_file', 500],
  ]);
  expect(report.findings).toMatchObject([{ rule: 'overlapping-servers', subjects: ['web', 'web-ext'] }]);
});

test('a HAR gives its last request or the one asked for, and never a header or a message', async () => {
  const entry = (url, body) => ({
    request: {
      url,
      headers: [{ name: 'x-api-key', value: 'header-secret' }],
      postData: body && { text: JSON.stringify(body) },
    },
  });
  const entries = [
    entry('https://example.com/', undefined),
    entry('https://example.com/v1/messages', BODIES['Anthropic Messages']),
    entry('https://example.com/models/gemini-3:generateContent?key=url-secret', BODIES.Gemini),
  ];
  const box = sandbox({ 'all.har': `\uFEFF${JSON.stringify({ log: { entries } })}` });
  expect(await box.cliJson('inspect', 'all.har')).toMatchObject({
    model: 'gemini-3',
    estimated: true,
    capture: { request: 2 },
  });
  const { stdout } = await box.cli('inspect', 'all.har', '--request', '1', '--html', 'page.html');
  expect(stdout).toContain('claude-opus-5-6');
  expect(stdout + box.read('page.html')).not.toMatch(/header-secret|url-secret|word word/);
});

test.each([
  ['{"name": "a package"}', /neither the body of an Anthropic/],
  ['{"log": {"entries": []}}', /HAR file, but none/],
  ['{\n"messages": [', /file\.json:2 is not valid JSON/],
])('%s gets a clear message', async (text, message) => {
  expect(await sandbox({ 'file.json': text }).cli('inspect', 'file.json')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
});

test('a deferred tool that a search loaded is in the context, and a block of an unknown kind is still counted', async () => {
  const deferred = (name) => ({ name, description: words(50), input_schema: {}, defer_loading: true });
  const content = [
    { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'tool_reference', tool_name: 'found' }] },
    { type: 'search_result', content: [{ type: 'text', text: words(300) }] },
  ];
  const body = {
    model: 'my-model',
    system: '',
    tools: [deferred('found'), deferred('unused')],
    messages: [{ role: 'user', content }],
  };
  const { items, totals, capture } = await sandbox({ 'body.json': body }).cliJson('inspect', 'body.json');
  expect(items.filter(({ kind }) => kind === 'tool').map(({ name, resident }) => [name, resident > 0])).toEqual([
    ['found', true],
    ['unused', false],
  ]);
  expect(totals.transient).toBe(300);
  expect(capture.isWindowAssumed).toBe(true);
});

const inspectBody = (body, ...options) =>
  sandbox({ 'body.json': body }).cliJson('inspect', 'body.json', '--tokenizer', 'o200k_base', ...options);
const asking = (text, model = 'claude-opus-5-6') => ({ model, messages: [{ role: 'user', content: text }] });
const wrapped = (tag, tokens) => `<${tag}>\n${words(tokens)}\n</${tag}>`;
const hundredsOf = ({ resident, transient }) => [resident, transient].map((tokens) => Math.floor(tokens / 100));

test.each([
  ...['document', 'DOCUMENT', 'document_content', 'my-notes', 'INSTRUCTIONS'].map((tag) => wrapped(tag, 500)),
  `<document>\n${wrapped('system-reminder', 500)}\n</document>`,
])('what a user pastes in tags is part of the conversation (%#)', async (text) => {
  expect(hundredsOf((await inspectBody(asking(text))).totals)).toEqual([0, 5]);
});

test.each([
  ...['system-reminder', 'environment_context', 'session_context'].map((tag) => wrapped(tag, 300)),
  `# AGENTS.md instructions for /shop\n\n${wrapped('INSTRUCTIONS', 300)}`,
  `<system-reminder>\nNever write </system-reminder> yourself.${words(300)}\n</system-reminder>\n`,
  `${wrapped('environment_info', 100)}\n${wrapped('workspace_info', 200)}`,
])('what a host adds is resident, alone or on either side of a pasted document (%#)', async (added) => {
  const pasted = wrapped('pasted_text', 500);
  expect(hundredsOf((await inspectBody(asking(added))).totals)).toEqual([3, 0]);
  expect(hundredsOf((await inspectBody(asking(`${added}\n\n${pasted}`))).totals)).toEqual([3, 5]);
});

test('a host’s block ends at its own closing tag, whatever it quotes and whatever follows on its line', async () => {
  const quoting = `<system-reminder>\n${wrapped('system-reminder', 100)}\n${words(200)}\n</system-reminder>`;
  expect(hundredsOf((await inspectBody(asking(quoting))).totals)).toEqual([3, 0]);
  const inLine = `<system-reminder>${words(300)}</system-reminder>Sum up\n${wrapped('document', 500)}\n`;
  const { totals } = await inspectBody(asking(`${inLine}<system-reminder>Be brief.</system-reminder>`));
  expect(hundredsOf(totals)).toEqual([3, 5]);
});

test('a reminder after what the user typed is resident', async () => {
  const { totals } = await inspectBody(asking(`${words(500)}\n\n${wrapped('system_reminder', 300)}`));
  expect(hundredsOf(totals)).toEqual([3, 5]);
});

test.each(['my-model', 'claude-sonnet-4-5'])('%s gets no window that its request exceeds', async (model) => {
  const box = sandbox({ 'body.json': asking(words(250_000), model) });
  const { window, totals, capture } = await box.cliJson('inspect', 'body.json');
  expect(capture.isWindowAssumed).toBe(true);
  expect(window).toBeGreaterThanOrEqual(totals.transient);
  const { stdout } = await box.cli('inspect', 'body.json');
  expect(stdout).toContain('The window that this request was sent under is not known.');
  expect(stdout).not.toMatch(/% of a/);
});

test('a window is shown when the model’s holds the request, or when the user gives one', async () => {
  expect(await inspectBody(asking(ASK, 'claude-sonnet-4-5'))).toMatchObject({
    window: 200_000,
    capture: { isWindowAssumed: false },
  });
  expect(await inspectBody(asking(words(500), 'my-model'), '--window', '100')).toMatchObject({
    window: 100,
    capture: { isWindowAssumed: false },
  });
});
