import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { NOTHING_OBSERVED } from '../../../src/budget/observed';
import { openWorkspace } from '../../../src/engine/workspace/open-workspace';
import { Disk } from '../../../src/files/disk';
import { RULE_DOCS } from '../../../src/rules';
import { Findings } from '../../../src/rules/findings';
import { PRESET_BUDGETS } from '../../../src/rules/policy';
import { findingsOf, measured, sandbox } from '../../support/engine';
import { dist, projectRoot, skill, tools } from '../../support/sandbox.mjs';
import { corpus, hasCorpus } from '../../support/shared.mjs';

const EAGER = { toolSearch: false };
const words = (count, stem = 'word') => Array.from({ length: count }, (_, index) => `${stem} ${index}`).join(' ');
const tool = (name, description, inputSchema = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', ...inputSchema },
});

/** The findings of one rule, or of all. `servers` maps a name to its tools. */
function check(
  rule,
  {
    files = {},
    servers = {},
    host = 'claude-code',
    settings = EAGER,
    preset = 'default',
    budget = PRESET_BUDGETS[preset],
    set = {},
  },
) {
  const entries = Object.fromEntries(Object.keys(servers).map((name) => [name, { command: name }]));
  const box = sandbox({
    ...files,
    ...(host === 'codex'
      ? {
          '.codex/config.toml': Object.keys(servers)
            .map((name) => `[mcp_servers.${name}]\ncommand = "${name}"\n`)
            .join(''),
        }
      : { '.mcp.json': { mcpServers: entries }, '.vscode/mcp.json': { servers: entries } }),
  });
  const machine = { home: box.home, env: box.env, platform: 'linux', assetFolder: dist };
  const workspace = openWorkspace(
    new Disk(),
    machine,
    { roots: [box.root], host, tokenizer: 'o200k_base', ...settings },
    {
      catalogs: ({ command }) => ({ tools: servers[command], hasResources: false }),
      observedIn: () => NOTHING_OBSERVED,
    },
  );
  return new Findings(workspace, { preset, budget, rules: { [rule]: set } })
    .priced()
    .filter((finding) => !rule || finding.rule === rule);
}

test('a small workspace has no finding', () => {
  const files = { 'CLAUDE.md': '# Notes\nRun the tests.\n', '.claude/skills/a/SKILL.md': skill('a', 'Bakes bread.') };
  expect(check('', { files, servers: { one: tools(5) } })).toEqual([]);
});

test('every rule has the page that its id links to', () => {
  const hasPage = ({ id }) => fs.existsSync(path.join(projectRoot, `dist/rules/${id}.md`));
  expect(RULE_DOCS.map(({ id }) => id)).toContain('over-budget');
  expect(RULE_DOCS.filter((rule) => !hasPage(rule))).toEqual([]);
});

test('over-budget names the largest parts and has no fix', () => {
  const servers = { big: tools(30, 'big'), small: tools(3) };
  expect(check('over-budget', { servers, budget: 1000 })).toMatchObject([
    { severity: 'warning', isGeneral: true, fixes: [], message: expect.stringContaining('from “big”') },
  ]);
  expect(check('over-budget', { servers, budget: 1000, set: { ignore: ['big'] } })).toEqual([]);
  expect(check('over-budget', { servers })).toEqual([]);
});

test('over-budget does not name a part that is tiny next to the largest', () => {
  const files = { 'CLAUDE.md': words(2000), '.claude/rules/short.md': 'Be brief.' };
  expect(check('over-budget', { files, budget: 1000 })).toMatchObject([
    { message: expect.stringMatching(/Most comes from CLAUDE.md \([\d,]+\)\.$/) },
  ]);
});

test('heavy-server needs a third of the budget, or a workspace over it', () => {
  const servers = { mid: tools(15, 'mid'), big: tools(60, 'big'), small: tools(3) };
  const heavy = (budget) => check('heavy-server', { servers, budget }).flatMap(({ subjects }) => subjects);
  expect(heavy(20_000)).toEqual([]);
  expect(heavy(6000)).toEqual(['big']);
  expect(heavy(3000)).toEqual(['big', 'mid']);
});

test('instructions are summed, and a small excess is information', () => {
  const files = { 'CLAUDE.md': words(700), '.claude/rules/more.md': words(150, 'rule') };
  expect(check('instructions-over-budget', { files })).toMatchObject([
    { severity: 'info', subjects: ['CLAUDE.md', '.claude/rules/more.md'] },
  ]);
  expect(check('instructions-over-budget', { files, preset: 'strict' })).toMatchObject([{ severity: 'warning' }]);
  expect(check('instructions-over-budget', { files, set: { ignore: ['.claude/rules/*'] } })).toEqual([]);
});

test('repeated instructions are found only where the host loads both copies', () => {
  const files = { 'AGENTS.md': `# Agents\n${words(40)}\n`, 'CLAUDE.md': `# Claude\n\n${words(40)}\n` };
  expect(check('repeated-instructions', { files, host: 'copilot' })).toMatchObject([
    { severity: 'warning', subjects: expect.arrayContaining(['AGENTS.md', 'CLAUDE.md']) },
  ]);
  expect(check('repeated-instructions', { files, host: 'codex' })).toEqual([]);
  const rule = { 'CLAUDE.md': words(40), '.claude/rules/copy.md': `---\nowner: me\n---\n\nIntro\r\n${words(40)}\r\n` };
  expect(check('repeated-instructions', { files: rule })).toMatchObject([{ source: { span: { line: 6 } } }]);
});

test('a file that is loaded and also imported is reported on the file that imports it', () => {
  const files = { 'AGENTS.md': `# Agents\n${words(700)}\n`, 'CLAUDE.md': '@AGENTS.md\n' };
  expect(check('repeated-instructions', { files, host: 'copilot' })).toMatchObject([
    {
      message: expect.stringMatching(/^CLAUDE.md imports AGENTS.md, which Copilot CLI loads anyway/),
      source: { file: expect.stringMatching(/CLAUDE.md$/) },
    },
  ]);
  expect(check('instructions-over-budget', { files, host: 'copilot' })).toMatchObject([
    { subjects: ['AGENTS.md', 'CLAUDE.md'] },
  ]);
  expect(check('repeated-instructions', { files })).toEqual([]);
});

test('a label that two files put on each of their entries is not a repeat', () => {
  const entries = (topic) =>
    Array.from({ length: 20 }, (_, index) => `## ${topic} ${index}\n- **Priority**: must be followed\n`).join('');
  const files = { 'CLAUDE.md': entries('Naming'), '.claude/rules/tests.md': entries('Testing') };
  expect(check('repeated-instructions', { files })).toEqual([]);
});

test('a skill is a duplicate when both copies are listed', () => {
  const copy = (name) => skill(name, 'Ships it.', '', 'Run the release.\n');
  expect(
    check('duplicate-skill', {
      files: { '.claude/skills/a/SKILL.md': copy('a'), '.claude/skills/b/SKILL.md': copy('b') },
    }),
  ).toMatchObject([{ severity: 'warning', subjects: ['a', 'b'] }]);
  expect(
    check('duplicate-skill', {
      files: { '.claude/skills/a/SKILL.md': copy('a'), '~/.claude/skills/a/SKILL.md': copy('a') },
    }),
  ).toEqual([]);
});

test('skill-limits checks the description and the body', () => {
  const files = {
    '.claude/skills/a/SKILL.md': skill('a', 'x '.repeat(550).trim()),
    '.claude/skills/b/SKILL.md': skill('b', 'Does b.', '', words(2000)),
  };
  expect(check('skill-limits', { files }).map(({ severity, message }) => `${severity} ${message}`)).toEqual([
    expect.stringMatching(/^info .*1,099 characters/),
    expect.stringMatching(/^info The body of “b”/),
  ]);
  expect(check('skill-limits', { files, set: { threshold: 9000, ignore: ['a'] } })).toEqual([]);
});

test('no-report-contract accepts a shape or a size', () => {
  const prompts = {
    none: 'Look around.',
    long: 'Report in 10k tokens.',
    sized: 'Report in at most 2,000 tokens.',
    shaped: '## Output format\nA table.',
    labelled: '- Look around.\n- Return: the file and the line.',
    bold: '**Output**: a table.',
    headed: '## What to report\nThe failing tests.',
  };
  const files = Object.fromEntries(
    Object.entries(prompts).map(([name, prompt]) => [`.claude/agents/${name}.md`, skill(name, 'Helps.', '', prompt)]),
  );
  expect(
    check('no-report-contract', { files })
      .flatMap(({ subjects }) => subjects)
      .sort(),
  ).toEqual(['long', 'none']);
});

describe('tool definitions', () => {
  const servers = {
    wordy: [
      tool('a', words(300)),
      tool('b', words(300, 'other')),
      tool('c', 'A description that is just over forty characters.'),
    ],
  };

  test('long descriptions make one finding for a server, which warns only when they are resident and over budget', () => {
    expect(check('long-tool-description', { servers })).toMatchObject([{ severity: 'info' }]);
    expect(check('long-tool-description', { servers, budget: 100 })).toMatchObject([
      { severity: 'warning', subjects: ['wordy'], message: expect.stringContaining('describe a and b.') },
    ]);
    expect(check('long-tool-description', { servers, settings: {}, budget: 1 })).toMatchObject([
      { severity: 'info', avoidable: 0 },
    ]);
    expect(check('long-tool-description', { servers, preset: 'strict' })[0].message).toContain(
      '40 characters to describe a, b and c',
    );
  });

  test('settings switch a rule off, change it, and ignore a server, a tool or a file', () => {
    const withSetting = (set) => check('long-tool-description', { servers, set });
    for (const set of [{ severity: 'off' }, { threshold: 5000 }, { ignore: ['wordy'] }, { ignore: ['.mcp.json'] }])
      expect(withSetting(set)).toEqual([]);
    expect(withSetting({ severity: 'error', ignore: ['wordy/a'] })).toMatchObject([
      { severity: 'error', message: expect.stringContaining('describe b.') },
    ]);
  });

  test('a nested parameter’s description counts', () => {
    const nested = tool('a', 'Does a.', {
      properties: { description: { type: 'array', items: { type: 'string', description: words(300) } } },
    });
    expect(check('long-parameter-description', { servers: { deep: [nested] }, budget: 100 })).toMatchObject([
      { severity: 'warning', subjects: ['deep'] },
    ]);
  });

  test('a few tokens too many, which are sent only on demand, are no finding', () => {
    const withWords = (count) => ({
      servers: { near: [tool('a', 'Does a.', { properties: { one: { type: 'string', description: words(count) } } })] },
      budget: 100,
    });
    const deferred = (count) => check('long-parameter-description', { ...withWords(count), settings: {} });
    expect(check('long-parameter-description', withWords(36))).toHaveLength(1);
    expect(deferred(36)).toEqual([]);
    expect(deferred(300)).toHaveLength(1);
  });

  test('a definition is waste when nothing reaches it or it is repeated, unless the host prunes it', () => {
    const $defs = { outer: { $ref: '#/$defs/inner' }, inner: { type: 'string', description: words(200) } };
    const used = (name) => tool(name, 'Uses it.', { $defs, properties: { value: { $ref: '#/$defs/outer' } } });
    const unused = { s: [tool('a', 'Does not.', { $defs })] };
    expect(check('wasted-schema', { servers: { s: [used('a')] } })).toEqual([]);
    expect(check('wasted-schema', { servers: { s: [used('a'), used('b')] } })).toHaveLength(1);
    expect(check('wasted-schema', { servers: unused })).toHaveLength(1);
    expect(check('wasted-schema', { servers: unused, host: 'codex' })).toEqual([]);
  });

  test.skipIf(!hasCorpus)('about three quarters of Notion’s cost is waste', async () => {
    const box = sandbox();
    box.write({
      '.mcp.json': {
        mcpServers: {
          notion: box.server({
            tools: JSON.parse(fs.readFileSync(path.join(corpus, 'catalogs/notion.json'), 'utf8')).tools,
          }),
        },
      },
    });
    const [{ message }] = findingsOf(await (await measured(box, 'claude-code', EAGER)).report(), 'wasted-schema');
    expect(Math.abs(Number(/(\d+)%/.exec(message)[1]) - 75)).toBeLessThanOrEqual(5);
  });
});

test('the tool limit holds where the host has one and does not search', () => {
  const servers = { many: tools(130) };
  expect(check('too-many-tools', { servers, host: 'vscode-local' })).toMatchObject([
    { severity: 'warning', subjects: ['many'] },
  ]);
  expect(check('too-many-tools', { servers, host: 'vscode-local', settings: {} })).toEqual([]);
  expect(check('too-many-tools', { servers })).toEqual([]);
  expect(check('too-many-tools', { servers, set: { threshold: 100 } })).toHaveLength(1);
});

test('many tiny servers make one finding', () => {
  const servers = Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [name, tools(1, name)]));
  expect(check('tiny-servers', { servers })).toMatchObject([{ severity: 'info', subjects: ['a', 'b', 'c', 'd', 'e'] }]);
  expect(check('tiny-servers', { servers, set: { ignore: ['a'] } })).toEqual([]);
});

test('the older rules take settings too', () => {
  const servers = { one: tools(3), two: tools(3) };
  expect(check('overlapping-servers', { servers, set: { severity: 'error' } })).toMatchObject([{ severity: 'error' }]);
  expect(check('overlapping-servers', { servers, set: { ignore: ['one'] } })).toEqual([]);
});
