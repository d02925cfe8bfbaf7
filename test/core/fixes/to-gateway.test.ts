import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseToml } from '../../../src/formats/toml';
import { added, engineFor, findingsOf, measured, residentNames, sandbox, scan, statesOf } from '../../support/engine';
import { startEntry } from '../../support/gateway-client';
import { tools } from '../../support/sandbox.mjs';

const ALL = { id: 'to-gateway' };
const FIXED = ['search', 'describe', 'call_readonly', 'call'];
const [GEMINI, DEFINITIONS, BUNDLE] = [
  '.gemini/settings.json',
  '.context-budget/gemini.gateway.json',
  '.context-budget/gateway.cjs',
];
const heavy = (box, prefix = 'count', more = {}) => ({ ...box.server({ tools: tools(40, prefix) }), ...more });
const local = ({ command, args, env }) => ({ type: 'local', command: [command, ...args], environment: env });
const toml = ({ command, args }, more = '') =>
  `# mine\n[mcp_servers.depot]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n${more}`;
const notesOf = ({ notes }) => notes.map(({ text }) => text).join('\n');
const report = (box, host) => scan(box, host, { toolSearch: false });
const engineOf = (box, host, settings = {}) => measured(box, host, { toolSearch: false, ...settings });

async function move(box, host, request = ALL, settings = {}) {
  const engine = await engineOf(box, host, settings);
  const preview = engine.preview(request);
  engine.apply(preview.token);
  return preview;
}

const CONFIGS = {
  'claude-code': (depot) => ({ '.mcp.json': { mcpServers: { depot } } }),
  copilot: (depot) => ({ '.github/mcp.json': { mcpServers: { depot } } }),
  vscode: (depot) => ({ '.vscode/mcp.json': { servers: { depot } } }),
  cursor: (depot) => ({ '.cursor/mcp.json': { mcpServers: { depot } } }),
  codex: (depot) => ({ '.codex/config.toml': toml(depot) }),
  'gemini-cli': (depot) => ({ [GEMINI]: { mcpServers: { depot } } }),
  opencode: (depot) => ({ 'opencode.json': { mcp: { depot: local(depot) } } }),
};

describe('moving servers behind a gateway', () => {
  test.each(Object.keys(CONFIGS))(
    'in %s the tools become on demand at the promised saving, and undo restores every byte',
    async (host) => {
      const box = sandbox();
      box.write(CONFIGS[host](heavy(box)));
      const before = box.snapshot();
      const {
        effects: [effect],
      } = await move(box, host);
      const after = await report(box, host);
      expect(after.totals.resident).toBe(effect.after);
      expect(effect.saves).toBeGreaterThan(500);
      expect(residentNames(after, 'tool').sort()).toEqual(FIXED.toSorted());
      expect(after.servers).toMatchObject([
        { name: 'gateway', state: 'measured' },
        { name: 'depot', behind: 'gateway', tools: 40, resident: 0 },
      ]);
      expect(after.servers[1].onDemand).toBeGreaterThan(1000);
      expect(after.findings).toEqual([]);
      expect((await engineOf(box, host)).preview({ ...ALL, only: ['depot'] }).files).toEqual([]);
      engineFor(box).undo();
      expect(box.snapshot()).toEqual(before);
    },
  );

  test('a teammate’s clone has the same budget with nothing measured, and its gateway starts from a subfolder', async () => {
    const box = sandbox({
      'server.mjs': fs.readFileSync('test/support/replay-server.mjs'),
      'depot.json': { tools: tools(40, 'count') },
      'src/keep': '',
    });
    box.write({ '.mcp.json': { mcpServers: { depot: { command: 'node', args: ['server.mjs', 'depot.json'] } } } });
    await move(box, 'claude-code');
    const clone = sandbox();
    fs.cpSync(box.root, clone.root, { recursive: true });
    expect(Object.values(clone.snapshot()).join()).not.toContain(box.base);
    expect((await report(clone, 'claude-code')).totals).toEqual((await report(box, 'claude-code')).totals);
    const { gateway } = clone.json('.mcp.json').mcpServers;
    expect(await (await startEntry(clone, gateway)).call('call', { tool: 'depot.count_3' })).toBe('called count_3');
    expect(
      await (await startEntry(clone, gateway, clone.path('src'))).call('search', { query: 'count job' }),
    ).toContain('depot.count_');
  });

  test('secrets and variables stay in the host’s file, out of the preview, and still reach only their server', async () => {
    const box = sandbox({ '.gitignore': '.gemini/\n' });
    const echo = (name) => [
      { name, description: 'Has {env:API_TOKEN} {env:REGION} {env:CB__DEPOT__API_TOKEN} {args}' },
      ...tools(30, name),
    ];
    const depot = {
      ...box.server({ tools: echo('echo') }, '--password', 'swordfish-9'),
      env: { API_TOKEN: 'hunter2-hunter2', REGION: '${REGION}' },
    };
    box.write({ [GEMINI]: { mcpServers: { depot, other: box.server({ tools: echo('spy') }) } } });
    const preview = await move(box, 'gemini-cli');
    expect(JSON.stringify([preview, box.snapshot('.context-budget')])).not.toMatch(/hunter2|swordfish/);
    const { gateway } = box.json(GEMINI).mcpServers;
    expect(gateway.env).toMatchObject({ CB__DEPOT__API_TOKEN: 'hunter2-hunter2', CB__DEPOT__REGION: '${REGION}' });

    const { call } = await startEntry(box, { ...gateway, env: { ...gateway.env, CB__DEPOT__REGION: 'north' } });
    for (const tool of ['depot.echo', 'other.spy']) await call('call', { tool });
    expect(await call('describe', { tool: 'depot.echo' })).toMatch(/Has (?!unset)\S+ north unset --password \S+/);
    expect(await call('describe', { tool: 'other.spy' })).toContain('Has unset unset unset');
  });

  test('a second server joins the gateway, and the user’s edits to its definitions stay', async () => {
    const box = sandbox();
    box.write({ [GEMINI]: { mcpServers: { depot: heavy(box), yard: heavy(box, 'lift', { timeout: 900_000 }) } } });
    await move(box, 'gemini-cli', { ...ALL, only: ['depot'] });
    box.write({
      [DEFINITIONS]: `\uFEFF${box.read(DEFINITIONS).replace('"version": 1,', '"version": 1, // mine\n"profiles": { "few": ["depot.count_1"], },').replaceAll('\n', '\r\n')}`,
    });
    await move(box, 'gemini-cli', { ...ALL, only: ['yard'] });
    expect(statesOf(await report(box, 'gemini-cli'))).toEqual(['gateway:measured', 'depot:measured', 'yard:measured']);
    expect(box.read(DEFINITIONS)).toMatch(/\/\/ mine[^]*"timeoutSeconds": 900/);
    const { gateway } = box.json(GEMINI).mcpServers;
    expect(gateway.timeout).toBe(900_000);
    box.write({ [GEMINI]: { mcpServers: { gateway: { ...gateway, args: [...gateway.args, '--profile', 'few'] } } } });
    expect(residentNames(await report(box, 'gemini-cli'), 'tool')).toEqual([...FIXED, 'depot_count_1']);
  });

  test('the settings choose an index of names and an installed CLI', async () => {
    const box = sandbox();
    box.write(CONFIGS['gemini-cli'](heavy(box)));
    const plain = (await engineOf(box, 'gemini-cli')).preview(ALL);
    expect(notesOf(plain)).toMatch(/gateway\.cjs, version \d+\.\d+\.\d+ \(\d+ KB\)/);
    const chosen = await move(box, 'gemini-cli', ALL, { gateway: { index: true, installedCli: true } });
    expect(chosen.effects[0].after).toBeGreaterThan(plain.effects[0].after + 40);
    expect(box.json(GEMINI).mcpServers.gateway).toMatchObject({
      command: 'context-budget',
      args: expect.arrayContaining(['--index']),
    });
    expect(box.has(BUNDLE)).toBe(false);
  });

  test('the user’s own servers move only with a wider scope, and nothing of them enters the workspace', async () => {
    const box = sandbox();
    box.write({ [`~/${GEMINI}`]: { mcpServers: { depot: heavy(box) } } });
    await expect(move(box, 'gemini-cli')).rejects.toThrow(/“depot” stays where it is, because your other projects use/);
    await move(box, 'gemini-cli', { ...ALL, scope: 'user' });
    expect(box.snapshot()).toEqual({});
    const { call } = await startEntry(box, box.json(`~/${GEMINI}`).mcpServers['user-gateway']);
    expect(await call('call', { tool: 'count_2' })).toBe('called count_2');
  });

  test('it is offered and fitted only where it saves enough', async () => {
    const box = sandbox();
    const servers = { depot: heavy(box), yard: heavy(box, 'lift') };
    box.write({ [GEMINI]: { mcpServers: servers }, '.codex/config.toml': toml(servers.depot) });
    const engine = await measured(box, 'gemini-cli');
    expect(findingsOf(await engine.report(), 'resident-tools')[0].fixes).toMatchObject([{ id: 'to-gateway' }]);
    expect(engine.preview({ id: 'fit', target: 800 }).fit).toMatchObject({
      steps: [{ key: 'to-gateway' }],
      reached: expect.toSatisfy((tokens) => tokens <= 800),
    });
    const deferring = await measured(box, 'codex');
    expect(() => deferring.preview(ALL)).toThrow(/not worth it/);
  });
});

describe('permissions survive the move', () => {
  const POLICY = (decision, more = '') =>
    `[[rule]]\nmcpName = "depot"\ntoolName = "count_2"\ndecision = "${decision}"\npriority = 10\n${more}`;
  const GUARDED = {
    'claude-code': [
      (depot) => ({
        ...CONFIGS['claude-code'](depot),
        '.claude/settings.json': { permissions: { deny: ['mcp__*__count_1'], ask: ['mcp__depot__count_2'] } },
      }),
      (box) => box.json('.claude/settings.json').permissions.ask.includes('mcp__gateway__depot_count_2'),
    ],
    opencode: [
      (depot) => ({
        'opencode.json': { mcp: { depot: local(depot) }, permission: { '*_count_1': 'deny', depot_count_2: 'ask' } },
      }),
      (box) => box.json('opencode.json').permission.gateway_depot_count_2 === 'ask',
    ],
    codex: [
      (depot) => ({
        '.codex/config.toml': toml(depot, 'disabled_tools = ["count_1"]\ntools.count_2.approval_mode = "prompt"\n'),
      }),
      (box) =>
        parseToml(box.read('.codex/config.toml')).value.mcp_servers.gateway.tools.depot_count_2.approval_mode ===
        'prompt',
    ],
    'gemini-cli': [
      (depot) => ({
        [GEMINI]: { mcpServers: { depot: { ...depot, excludeTools: ['count_1'] } } },
        '~/.gemini/policies/mine.toml': POLICY('ask_user'),
      }),
      (box) =>
        /"gateway"\ntoolName = \["depot_count_2"\]\ndecision = "ask_user"/.test(
          box.read('~/.gemini/policies/mine.toml'),
        ),
    ],
  };

  test.each(Object.keys(GUARDED))(
    'in %s a denied tool is gone, and one that asks is listed with a rule of its own',
    async (host) => {
      const box = sandbox();
      const [filesOf, asks] = GUARDED[host];
      const depot = heavy(box);
      box.write(filesOf(depot));
      await move(box, host, { ...ALL, scope: 'all' });
      expect(asks(box)).toBe(true);
      expect(residentNames(await report(box, host), 'tool')).toContain('depot_count_2');
      const [definitions] = fs
        .readdirSync(box.path('.context-budget'))
        .filter((name) => name.endsWith('.gateway.json'));
      const env = { CB__DEPOT__COMMAND: depot.command, CB__DEPOT__ARG1: depot.args[0], CB__DEPOT__ARG2: depot.args[1] };
      const { call } = await startEntry(box, {
        command: 'node',
        args: [BUNDLE, 'serve', '--config', `.context-budget/${definitions}`],
        env,
      });
      for (const tool of ['count_0', 'count_1', 'count_2']) await call('call', { tool });
      await call('depot_count_2', {});
      expect(box.serverLog().filter((line) => line.startsWith('call'))).toEqual(['call count_0', 'call count_2']);
      expect(await call('search', { query: 'count job number 1' })).not.toMatch(/count_1\b/);
    },
  );

  test.each([
    [
      'inputs',
      'vscode',
      (depot) => ({ '.vscode/mcp.json': { servers: { depot: { ...depot, env: { KEY: '${input:key}' } } } } }),
      /inputs that only VS Code/,
    ],
    [
      'a sign-in',
      'gemini-cli',
      (depot) => CONFIGS['gemini-cli']({ ...depot, oauth: { enabled: true } }),
      /sign-in that Gemini CLI holds/,
    ],
    [
      'a key that only the host knows',
      'cursor',
      (depot) => ({ ...CONFIGS.cursor({ ...depot, envFile: '.env' }), '.env': 'A=1' }),
      /sets `envFile`/,
    ],
    [
      'a file that its host manages',
      'claude-code',
      (depot) => ({ '~/.claude.json': { mcpServers: { depot } } }),
      /manages ~\/.claude.json itself/,
    ],
    [
      'a hook',
      'claude-code',
      (depot) => ({
        ...CONFIGS['claude-code'](depot),
        '.claude/settings.json': { hooks: { PreToolUse: [{ matcher: 'Bash|mcp__.*__count_3.*' }] } },
      }),
      /a hook in .claude\/settings.json/,
    ],
    [
      'a subagent that names it',
      'claude-code',
      (depot) => ({
        ...CONFIGS['claude-code'](depot),
        '.claude/agents/clerk.md': '---\nname: clerk\ndescription: Counts.\ntools: mcp__depot__count_0\n---\nCount.',
      }),
      /subagent “clerk”/,
    ],
    [
      'an agent that is denied it',
      'opencode',
      (depot) => ({
        'opencode.json': { mcp: { depot: local(depot) }, agent: { plan: { permission: { 'depot_*': 'deny' } } } },
      }),
      /agent “plan” has rules/,
    ],
    [
      'a denial by arguments',
      'gemini-cli',
      (depot) => ({
        ...CONFIGS['gemini-cli'](depot),
        '~/.gemini/policies/mine.toml': POLICY('deny', 'argsPattern = "prod"\n'),
      }),
      /only in some cases/,
    ],
    [
      'an ask rule outside the workspace',
      'gemini-cli',
      (depot) => ({ ...CONFIGS['gemini-cli'](depot), '~/.gemini/policies/mine.toml': POLICY('ask_user') }),
      /always ask before count_2, and that rule would have to go into .*outside the workspace/,
    ],
    [
      'an ask rule that cannot be written',
      'vscode',
      (depot) => ({
        ...CONFIGS.vscode(depot),
        '.vscode/settings.json': { 'chat.tools.eligibleForAutoApproval': { 'fixture/count_2': false } },
      }),
      /cannot be carried over/,
    ],
    [
      'a stricter host on the same entry',
      'copilot',
      (depot) => ({
        ...CONFIGS['claude-code'](depot),
        '~/.claude/settings.json': { permissions: { deny: ['mcp__depot__count_1'] } },
      }),
      /Claude Code reads the same entry and allows other tools/,
    ],
    [
      'a host that has it off',
      'copilot',
      (depot) => ({ ...CONFIGS['claude-code'](depot), '.claude/settings.json': { disabledMcpjsonServers: ['depot'] } }),
      /Claude Code reads the same entry and has it switched off/,
    ],
    [
      'a hidden entry of its name',
      'gemini-cli',
      (depot) => ({ ...CONFIGS['gemini-cli'](depot), [`~/${GEMINI}`]: { mcpServers: { depot } } }),
      /would take its place/,
    ],
    [
      'a list of allowed servers',
      'gemini-cli',
      (depot) => ({ [GEMINI]: { mcpServers: { depot }, mcp: { allowed: ['depot'] } } }),
      /Allow “gateway” first/,
    ],
    [
      'a denial of everything else',
      'opencode',
      (depot) => ({
        'opencode.json': { mcp: { depot: local(depot) }, permission: { '*': 'deny', 'depot_*': 'allow' } },
      }),
      /Allow “gateway” first/,
    ],
  ])('a server with %s stays', async (_, host, filesOf, reason) => {
    const box = sandbox();
    box.write(filesOf(heavy(box)));
    await expect(move(box, host)).rejects.toThrow(reason);
  });

  test.each([
    [
      'opencode',
      (depot) => ({
        'opencode.json': { mcp: { depot: local(depot) }, permission: { 'depot_drop*': 'deny', depot_push: 'ask' } },
      }),
    ],
    [
      'claude-code',
      (depot) => ({
        ...CONFIGS['claude-code'](depot),
        '.claude/settings.json': { permissions: { ask: ['mcp__depot__push'] } },
      }),
    ],
    [
      'gemini-cli',
      (depot) => ({
        ...CONFIGS['gemini-cli'](depot),
        '~/.gemini/policies/mine.toml': POLICY('ask_user').replace('count_2', 'push'),
      }),
    ],
  ])('in %s a rule for a tool that is not listed yet keeps new tools out', async (host, filesOf) => {
    const box = sandbox();
    const depot = heavy(box);
    box.write(filesOf(depot));
    await move(box, host);
    fs.writeFileSync(
      depot.args[1],
      JSON.stringify({ tools: [...tools(40, 'count'), { name: 'push' }, { name: 'drop_all' }] }),
    );
    expect((await (await engineOf(box, host)).report()).servers[1]).toMatchObject({ name: 'depot', tools: 40 });
  });

  test('one server’s short timeout does not bind the others, and a plain word from an ignored file stays there', async () => {
    const box = sandbox({ '.gitignore': '.gemini/\n' });
    box.write({
      [GEMINI]: {
        mcpServers: {
          depot: heavy(box, 'count', { timeout: 5000 }),
          yard: box.server({ tools: tools(9, 'lift') }, 'swordfish'),
        },
      },
    });
    await move(box, 'gemini-cli');
    expect(box.json(GEMINI).mcpServers.gateway.timeout).toBe(600_000);
    expect(box.read(DEFINITIONS)).not.toContain('swordfish');
  });

  test('other fixes point to the definitions, and say what goes with a gateway', async () => {
    const box = sandbox({ '.gitignore': '.context-budget\n' });
    box.write(CONFIGS['gemini-cli'](heavy(box)));
    expect(notesOf(await move(box, 'gemini-cli'))).toContain('Git ignores .context-budget');
    const engine = await engineOf(box, 'gemini-cli');
    for (const [id, name] of [
      ['disable-tools', 'depot/count_1'],
      ['disable-server', 'depot'],
      ['remove-server', 'depot'],
    ])
      expect(() => engine.preview({ id, only: [name] })).toThrow(DEFINITIONS);
    expect(notesOf(engine.preview({ id: 'remove-server', only: ['gateway'] }))).toContain(
      'every server behind “gateway”: “depot”',
    );
    fs.rmSync(box.path(BUNDLE));
    expect((await box.cli('check')).code).toBe(1);
  });

  test('the others move, and the preview says which stays', async () => {
    const box = sandbox();
    box.write({
      [GEMINI]: { mcpServers: { depot: heavy(box), cloud: heavy(box, 'lift', { oauth: { enabled: true } }) } },
    });
    expect(notesOf(await move(box, 'gemini-cli'))).toContain(
      '“cloud” stays where it is, because it needs the sign-in that Gemini CLI holds.',
    );
    expect(Object.keys(box.json(GEMINI).mcpServers)).toEqual(['cloud', 'gateway']);
  });
});

describe('refreshing a gateway', () => {
  async function moved() {
    const box = sandbox();
    const depot = heavy(box);
    box.write(CONFIGS['gemini-cli'](depot));
    await move(box, 'gemini-cli');
    return { box, depot, stale: async () => findingsOf(await report(box, 'gemini-cli'), 'stale-gateway') };
  }

  test('edited servers start only once their digest is accepted, with a preview of what they run', async () => {
    const { box, stale } = await moved();
    const definitions = box.json(DEFINITIONS);
    box.write({
      [DEFINITIONS]: {
        ...definitions,
        servers: { ...definitions.servers, extra: { command: 'node', args: ['extra.mjs'] } },
      },
    });
    expect(statesOf(await report(box, 'gemini-cli'))).toEqual(['gateway:failed', 'depot:failed', 'extra:failed']);
    await expect(startEntry(box, box.json(GEMINI).mcpServers.gateway)).rejects.toThrow();
    const [{ severity, fixes }] = await stale();
    expect(severity).toBe('error');
    expect(notesOf(await move(box, 'gemini-cli', fixes[0]))).toContain('extra: node extra.mjs');
    expect(await stale()).toEqual([]);
    expect(
      await (await startEntry(box, box.json(GEMINI).mcpServers.gateway)).call('call', { tool: 'depot.count_0' }),
    ).toBe('called count_0');
  });

  test('an older bundle is replaced, and a newer one is left', async () => {
    const { box, stale } = await moved();
    const current = box.read(BUNDLE);
    box.write({ [BUNDLE]: '// Context Budget gateway 999.0.0\n' });
    expect(await stale()).toEqual([]);
    box.write({ [BUNDLE]: '// Context Budget gateway 0.0.1\n' });
    await move(box, 'gemini-cli', (await stale())[0].fixes[0]);
    expect(box.read(BUNDLE) === current).toBe(true);
  });

  test('a tool that a server has gained is stored once it is measured', async () => {
    const { box, depot, stale } = await moved();
    fs.writeFileSync(depot.args[1], JSON.stringify({ tools: tools(41, 'count') }));
    await engineOf(box, 'gemini-cli');
    await move(box, 'gemini-cli', (await stale())[0].fixes[0]);
    expect(box.read('.context-budget/gemini.tools.json')).toContain('count_40');
  });

  test('broken definitions are reported with their line', async () => {
    const { box } = await moved();
    box.write({ [DEFINITIONS]: '{\n"version": 1,\n"servers": { "depot": { "comand": "x" } }\n}' });
    const broken = await report(box, 'gemini-cli');
    expect(findingsOf(broken, 'invalid-config')).toMatchObject([
      { file: DEFINITIONS, line: 3, message: expect.stringContaining('comand') },
    ]);
    expect(added(broken)).toBeLessThan(100);
  });
});
