import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parseMarkdown } from '../../../src/formats/frontmatter';
import { measured, residentNames, sandbox, scan } from '../../support/engine';
import { tools } from '../../support/sandbox.mjs';

const ONLY = { id: 'to-skill', only: ['depot'] };
const [GEMINI, SKILL, DEFINITIONS] = [
  '.gemini/settings.json',
  '.agents/skills/depot-tools/SKILL.md',
  '.context-budget/depot-tools.gateway.json',
];
const SECRET = 'hunter2hunter2';
const ENTRY = { command: 'node', args: ['server.mjs', 'depot.json'] };
const LOCAL = { type: 'local', command: ['node', ...ENTRY.args] };
const SERVER = fs
  .readFileSync(new URL('../../support/replay-server.mjs', import.meta.url), 'utf8')
  .replace('called ${params.name}', '$& at ${process.env.SHELF}');
const CATALOG = {
  tools: tools(30, 'count').map((tool, index) => ({ ...tool, annotations: { readOnlyHint: index === 0 } })),
  results: { count_2: `${'bolt '.repeat(2000)}the end` },
};

const depot = (files, catalog = CATALOG) => sandbox({ 'server.mjs': SERVER, 'depot.json': catalog, ...files });
const inGemini = (entry = {}, settings = {}) => ({
  [GEMINI]: { mcpServers: { depot: { ...ENTRY, ...entry } }, ...settings },
});
const said = ({ notes }) => notes.map(({ text }) => text).join('\n');

async function replace(box, host, request = ONLY) {
  const engine = await measured(box, host, { toolSearch: false });
  const preview = engine.preview(request);
  engine.apply(preview.token);
  return preview;
}

/** Runs a command of the skill as it is written there, with its placeholders filled in. */
function run(box, subcommand, values, env = {}) {
  const taught = new RegExp(`\`(node \\S+ tools ${subcommand} .*?)\``).exec(box.read(SKILL))[1];
  return promisify(exec)(
    taught.replace(/\b(WORDS|TOOL|JSON|ID|N)\b/g, (word) => values[word] ?? ''),
    { cwd: box.root, env: { ...box.env, ...env } },
  ).then(
    ({ stdout }) => stdout,
    ({ code, stdout, stderr }) => `exit ${code}: ${stdout}${stderr}`,
  );
}

describe('replacing a server with a skill', () => {
  test('the saving is as promised, a second run changes nothing, and undo gives every byte back', async () => {
    const box = depot(inGemini());
    const before = box.snapshot();
    const preview = await box.cliJson('fix', '--apply', 'to-skill', '--host', 'gemini-cli', '--probe', '--write');
    const after = await box.cliJson('scan', '--host', 'gemini-cli');
    expect(preview.saves).toBeGreaterThan(1000);
    expect(after.totals.resident).toBe(preview.after);
    expect(said(preview)).toMatch(/gateway\.cjs[^]*loses its state between calls/);
    expect(parseMarkdown(box.read(SKILL)).fields).toEqual({
      name: 'depot-tools',
      description: expect.stringMatching(/needs depot.*count 0.*20 more/),
    });
    expect((await measured(box, 'gemini-cli')).preview(ONLY).files).toEqual([]);
    await box.cli('undo');
    expect(box.snapshot()).toEqual(before);
  });

  test('the commands that it teaches work in a clone, with the same permissions', async () => {
    const original = depot(inGemini({ env: { SHELF: '$PLACE/top' }, excludeTools: ['count_1'] }));
    expect(said(await replace(original, 'gemini-cli'))).toMatch(
      /reads PLACE from the shell[^]*environmentVariableRedaction/,
    );
    const box = sandbox();
    fs.cpSync(original.root, box.root, { recursive: true });
    original.remove();

    const listed = await run(box, 'list', {});
    expect(listed).toContain('count_29');
    expect(listed).not.toMatch(/count_1\b/);
    expect(await run(box, 'describe', { TOOL: 'depot.count_3' })).toContain('What count 3 works on.');
    expect(await run(box, 'read', { TOOL: 'depot.count_0', JSON: '{"target":"a"}' }, { PLACE: 'attic' })).toBe(
      'called count_0 at attic/top\n',
    );
    expect(await run(box, 'read', { TOOL: 'depot.count_3', JSON: '{}' }, { PLACE: 'attic' })).toMatch(/^exit 1/);
    expect(await run(box, 'call', { TOOL: 'depot.count_1', JSON: '{}' }, { PLACE: 'attic' })).toMatch(/^exit 1/);
    const [, ID, N] = /more (\w+) --offset (\d+)/.exec(
      await run(box, 'call', { TOOL: 'depot.count_2', JSON: '{}' }, { PLACE: 'attic' }),
    );
    expect(await run(box, 'more', { ID, N })).toContain('bolt the end');
  });

  test('edited definitions are refused until refresh-gateway accepts them', async () => {
    const box = depot(inGemini());
    await replace(box, 'gemini-cli');
    box.write({ [DEFINITIONS]: { version: 1, servers: { depot: { ...ENTRY, env: { SHELF: 'new' } } } } });
    expect(await run(box, 'call', { TOOL: 'depot.count_0', JSON: '{}' })).toMatch(
      /^exit 1.*not those that were accepted/,
    );
    await replace(box, 'gemini-cli', { id: 'refresh-gateway' });
    expect(await run(box, 'call', { TOOL: 'depot.count_0', JSON: '{}' })).toBe('called count_0 at new\n');
  });

  test.each([
    [
      'opencode',
      {
        'opencode.json': {
          mcp: { depot: { ...LOCAL, environment: { A: '{env:PLACE}', B: '{env:ABSENT}', C: '$PLACE' } } },
        },
      },
      { A: '${PLACE}', B: '${ABSENT:-}', C: '$PLACE' },
    ],
    [
      'claude-code',
      { '.mcp.json': { mcpServers: { depot: { ...ENTRY, env: { A: '${PLACE}', B: '${ABSENT:-x}' } } } } },
      { A: '${PLACE}', B: '${ABSENT:-x}' },
    ],
    [
      'vscode',
      {
        '.vscode/mcp.json': { servers: { depot: { ...ENTRY, env: { A: '${env:PLACE}', B: '${workspaceFolder}/b' } } } },
      },
      { A: '${PLACE}', B: '${workspaceFolder}/b' },
    ],
  ])('the variables of %s become templates', async (host, files, env) => {
    const box = depot(files);
    box.env.PLACE = SECRET;
    await replace(box, host);
    expect(box.json(DEFINITIONS).servers.depot).toEqual({ ...ENTRY, env });
    expect(JSON.stringify(box.snapshot())).not.toContain(SECRET);
    expect(residentNames(await scan(box, host), 'skill')).toEqual(['depot-tools']);
  });

  test('a written-out path into the workspace follows the clone', async () => {
    const box = depot();
    box.write(inGemini({ env: { SHELF: box.path('top') } }));
    await replace(box, 'gemini-cli');
    expect(box.read(DEFINITIONS)).not.toContain(box.root);
    expect(await run(box, 'call', { TOOL: 'depot.count_0', JSON: '{}' })).toBe(
      `called count_0 at ${box.path('top')}\n`,
    );
  });

  test('every host in use that loses the server lists the skill, and one without a shell keeps the server', async () => {
    const files = {
      '.mcp.json': { mcpServers: { depot: ENTRY } },
      'context-budget.json': { version: 1, hosts: ['copilot', 'claude-code'] },
    };
    const box = depot(files);
    const { files: written } = await replace(box, 'copilot');
    expect(written.filter(({ file }) => file.endsWith('SKILL.md')).map(({ file }) => file)).toEqual([
      '.claude/skills/depot-tools/SKILL.md',
    ]);
    for (const host of ['copilot', 'claude-code'])
      expect(residentNames(await scan(box, host), 'skill')).toEqual(['depot-tools']);

    expect(said(await replace(depot({ '.mcp.json': files['.mcp.json'] }), 'copilot'))).toContain(
      'Anyone who uses Claude Code here loses “depot”',
    );

    const strict = depot({ ...files, '.claude/settings.json': { permissions: { deny: ['Bash'] } } });
    await replace(strict, 'copilot');
    expect((await scan(strict, 'claude-code')).servers).toMatchObject([
      { name: 'depot', state: expect.stringMatching(/measured/) },
    ]);
    expect((await scan(strict, 'claude-code')).items.filter(({ kind }) => kind === 'skill')).toEqual([]);
  });

  test('the user’s own entry is switched off here, and stays for other projects', async () => {
    const box = depot({ [`~/${GEMINI}`]: { mcpServers: { depot: { ...ENTRY, env: { API_TOKEN: '$API_TOKEN' } } } } });
    await replace(box, 'gemini-cli', { ...ONLY, scope: 'all' });
    expect(box.json(`~/${GEMINI}`).mcpServers).toHaveProperty('depot');
    expect((await scan(box, 'gemini-cli')).servers[0].state).toBe('disabled');
  });

  test('a server’s words stay inert, a browser gets a warning of its own, and an installed CLI needs no bundle', async () => {
    const box = depot(inGemini(), {
      tools: [{ name: 'browser_open !`id` $ARGUMENTS\n---', inputSchema: { type: 'object' } }, ...CATALOG.tools],
    });
    expect(said(await replace(box, 'gemini-cli', { ...ONLY, installedCli: true }))).toContain('drives a browser');
    expect(box.read(SKILL)).toMatch(
      /^description: .*\(browser open id ARGUMENTS, [^]*`context-budget tools read --config/m,
    );
    expect(box.has('.context-budget/gateway.cjs')).toBe(false);
  });

  test.each([
    [
      'a secret would be shared',
      'gemini-cli',
      { [`~/${GEMINI}`]: { mcpServers: { depot: { ...ENTRY, env: { API_TOKEN: SECRET } } } } },
      /may be a secret in `env.API_TOKEN`/,
    ],
    [
      'an ignored file has a secret',
      'gemini-cli',
      { ...inGemini({ args: [...ENTRY.args, '--token', SECRET] }), '.gitignore': '.gemini\n' },
      /may be a secret in `args`/,
    ],
    [
      'a tool always asks',
      'opencode',
      { 'opencode.json': { mcp: { depot: LOCAL }, permission: { depot_count_3: 'ask' } } },
      /count_3 to always ask/,
    ],
    [
      'opencode denies the command',
      'opencode',
      { 'opencode.json': { mcp: { depot: LOCAL }, permission: { bash: { '*': 'deny', 'git *': 'allow' } } } },
      /in its shell/,
    ],
    [
      'Claude Code denies node',
      'claude-code',
      {
        '.mcp.json': { mcpServers: { depot: ENTRY } },
        '.claude/settings.json': { permissions: { deny: ['Bash(node:*)'] } },
      },
      /in its shell/,
    ],
    [
      'Gemini CLI excludes its shell',
      'gemini-cli',
      inGemini({}, { tools: { exclude: ['run_shell_command'] } }),
      /in its shell/,
    ],
    [
      'Gemini CLI allows only git',
      'gemini-cli',
      inGemini({}, { tools: { core: ['run_shell_command(git)', 'mcp_depot_*'] } }),
      /in its shell/,
    ],
    [
      'a policy denies the shell',
      'gemini-cli',
      {
        ...inGemini(),
        '~/.gemini/policies/a.toml': '[[rule]]\ntoolName = "run_shell_command"\ndecision = "deny"\npriority = 1\n',
      },
      /in its shell/,
    ],
    ['skills are off', 'gemini-cli', inGemini({}, { skills: { enabled: false } }), /would not list the skill/],
    ['the name is taken', 'gemini-cli', { ...inGemini(), [SKILL]: 'Mine.' }, /already is a skill/],
    [
      'only the host has a value',
      'opencode',
      { 'opencode.json': { mcp: { depot: { ...LOCAL, environment: { A: '{file:a.txt}' } } } }, 'a.txt': SECRET },
      /cannot repeat/,
    ],
    [
      'the host would leave a template alone',
      'codex',
      {
        '.codex/config.toml':
          '[mcp_servers.depot]\ncommand = "node"\nargs = ["server.mjs", "depot.json", "${ABSENT}"]\n',
      },
      /cannot repeat/,
    ],
    [
      'it saves nothing',
      'gemini-cli',
      { ...inGemini(), 'depot.json': { tools: [{ name: 'a', inputSchema: { type: 'object' } }] } },
      /would cost as much/,
    ],
  ])('it refuses where %s', async (_, host, files, message) => {
    await expect(replace(depot(files), host)).rejects.toThrow(message);
  });

  test('without names it leaves a server that saves under 500 tokens', async () => {
    await expect(replace(depot(inGemini(), { tools: tools(5) }), 'gemini-cli', { id: 'to-skill' })).rejects.toThrow(
      /500 tokens/,
    );
  });
});

describe('a skill for the service’s own CLI', () => {
  const CLI = { ...ONLY, cli: true };
  function withGitHub(entry = {}, programs = ['gh']) {
    const box = depot({
      '../bin/github-mcp-server': '#!/bin/sh\nexec node server.mjs depot.json\n',
      ...Object.fromEntries(programs.map((name) => [`../bin/${name}`, '#!/bin/sh\ntouch "$HOME/ran"\n'])),
    });
    for (const name of ['github-mcp-server', ...programs]) fs.chmodSync(box.path(`../bin/${name}`), 0o755);
    box.link('../bin/node', process.execPath).env.PATH = path.join(box.base, 'bin');
    return box.write(inGemini({ command: 'github-mcp-server', args: ['stdio'], ...entry }));
  }

  test('the plain preview mentions it, and it is never run', async () => {
    const box = withGitHub({ env: { GITHUB_READ_ONLY: '0' } });
    const preview = (await measured(box, 'gemini-cli')).preview(ONLY);
    expect(said(preview)).toContain('gh is on your PATH');
    expect(preview.extra).toEqual({ label: 'Teach gh instead', options: { cli: true } });
    expect(said(await box.cliJson('fix', '--apply', 'to-skill', '--host', 'gemini-cli', '--probe'))).toContain('--cli');
    expect(
      said(await box.cliJson('fix', '--apply', 'to-skill', '--cli', '--host', 'gemini-cli', '--probe', '--write')),
    ).toContain('gh uses its own sign-in');
    expect(box.read('.agents/skills/depot-cli/SKILL.md')).toMatch(
      /description: Use for any task in GitHub[^]*`gh issue list/,
    );
    expect([box.has('.context-budget/gateway.cjs'), box.has('~/ran')]).toEqual([false, false]);
  });

  test.each([
    [{ excludeTools: ['count_1'] }, ['gh'], /denied, and gh would get around/],
    [{ args: ['stdio', '--read-only'] }, ['gh'], /read-only/],
    [{ env: { GITHUB_TOOLSETS: 'issues' } }, ['gh'], /only some of its tools/],
    [{}, ['kubectl'], /no well-known CLI/],
  ])('with %j and %j it is neither offered nor written', async (entry, programs, message) => {
    const engine = await measured(withGitHub(entry, programs), 'gemini-cli');
    expect(said(engine.preview(ONLY))).not.toContain('is on your PATH');
    expect(engine.preview(ONLY).extra).toBeUndefined();
    expect(() => engine.preview(CLI)).toThrow(message);
  });
});
