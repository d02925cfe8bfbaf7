import { describe, expect, test } from 'vitest';
import { systemFolder } from '../../../src/hosts/gemini-cli/locations';
import { residentNames, sandbox, scanOf, statesOf } from '../../support/engine';
import { skill, tools } from '../../support/sandbox.mjs';
import { windowsEngine } from '../../support/windows.mjs';

const ENTRY = { a: { command: 'x' } };
const editor = (folder) => [`${folder}/Code/User/mcp.json`, { servers: ENTRY }];
const userConfigs = (editorFolder) => ({
  'claude-code': ['~/.claude.json', { mcpServers: ENTRY }],
  copilot: ['~/.copilot/mcp-config.json', { mcpServers: ENTRY }],
  codex: ['~/.codex/config.toml', '[mcp_servers.a]\r\ncommand = "x"\r\n'],
  'gemini-cli': ['~/.gemini/settings.json', { mcpServers: ENTRY }],
  opencode: ['~/.config/opencode/opencode.json', { mcp: { a: { type: 'local', command: ['x'] } } }],
  cursor: ['~/.cursor/mcp.json', { mcpServers: ENTRY }],
  vscode: editor(editorFolder),
  'vscode-local': editor(editorFolder),
});

test.each(Object.entries(userConfigs('~/Library/Application Support')))(
  'on macOS, %s finds the user’s servers',
  (host, [file, content]) => {
    const box = sandbox({ [file]: content });
    const { servers } = scanOf(box, host, { platform: 'darwin' });
    expect(servers).toMatchObject([{ name: 'a', scope: 'user', source: { file: box.path(file) } }]);
  },
);

test('Gemini CLI’s system settings are where each system keeps them', () => {
  expect(['linux', 'darwin', 'win32'].map((platform) => systemFolder({ platform }))).toEqual([
    '/etc/gemini-cli',
    '/Library/Application Support/GeminiCli',
    'C:\\ProgramData\\gemini-cli',
  ]);
});

describe('with the path rules of Windows', () => {
  const SKILLS = Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [
      `.claude/skills/s${index}/SKILL.md`,
      skill(`s${index}`, `Sorts the post of street ${index}. `.repeat(5)),
    ]),
  );

  async function measuredOnWindows(box, standIn) {
    const engine = windowsEngine(box, { host: 'claude-code', toolSearch: false }, { standIn });
    await engine.measure({ fingerprints: engine.launches().map(({ fingerprint }) => fingerprint), inputs: {} });
    return engine;
  }

  test.each(Object.entries(userConfigs('~/AppData/Roaming')))(
    '%s finds the user’s servers and the project’s files, and shows them with forward slashes',
    async (host, [file, content]) => {
      const box = sandbox({
        [file]: content,
        '.claude/skills/a/SKILL.md': skill('a', 'Sorts.'),
        '.agents/skills/a/SKILL.md': skill('a', 'Sorts.'),
        'AGENTS.md': 'Be brief.',
        'GEMINI.md': 'Be brief.',
      });
      const report = await windowsEngine(box, { host }).report();
      expect(report.servers).toMatchObject([{ name: 'a', file }]);
      expect(report.items).toContainEqual(
        expect.objectContaining({ kind: 'skill', file: expect.stringMatching(/^\.\w+\/skills\/a\/SKILL\.md$/) }),
      );
      expect(residentNames(report, 'instructions')).toContainEqual(expect.stringMatching(/^(AGENTS|GEMINI)\.md$/));
    },
  );

  test('a project’s entry is found with its drive in either case, and imports are followed', async () => {
    const box = sandbox({
      '~/.claude.json': { projects: { 'C:/ws': { mcpServers: ENTRY, hasClaudeMdExternalIncludesApproved: true } } },
      '~/.codex/config.toml': "[projects.'C:\\ws']\ntrust_level = 'untrusted'\n",
      '.codex/config.toml': '[mcp_servers.a]\ncommand = "x"\n',
      'CLAUDE.md': '@docs/a.md @~/b.md',
      'docs/a.md': 'A.',
      '~/b.md': 'B.',
    });
    const report = await windowsEngine(box, { host: 'claude-code' }).report();
    expect(statesOf(report)).toEqual(['a:unmeasured']);
    expect(residentNames(report, 'instructions')).toEqual(expect.arrayContaining(['docs/a.md', '~/b.md']));
    expect((await windowsEngine(box, { host: 'codex' }).report()).findings).toMatchObject([
      { message: expect.stringContaining('untrusted') },
    ]);
  });

  test.each(['pointers', 'split-instructions', 'to-gateway', 'to-skill'])(
    '%s writes portable paths, and undo restores every byte',
    async (id) => {
      const box = sandbox({
        ...SKILLS,
        'CLAUDE.md': `# Shop\n\n## Style\n\nBe brief.\n\n## Release\n\nSee [the list](docs/list.md). ${'Tag it and publish it. '.repeat(200)}\n`,
        '.mcp.json': { mcpServers: { depot: { command: 'depot.exe' } } },
      });
      const before = box.snapshot();
      const engine = windowsEngine(
        box,
        { host: 'claude-code', toolSearch: false },
        { standIn: box.server({ tools: tools(40) }) },
      );
      await engine.measure({ fingerprints: engine.launches().map(({ fingerprint }) => fingerprint), inputs: {} });
      const { token, effects } = engine.preview({
        id,
        only: { 'split-instructions': ['Release'], 'to-skill': ['depot'] }[id],
      });
      engine.apply(token);
      const written = Object.entries(box.snapshot()).filter(
        ([file, text]) => typeof text === 'string' && text !== before[file] && !file.endsWith('.cjs'),
      );
      expect(effects[0].saves).toBeGreaterThan(0);
      expect(written.length).toBeGreaterThan(1);
      expect(written.filter(([, text]) => /\w\\+[\w.]|\bc:/i.test(text))).toEqual([]);
      expect(engine.undo().files.join()).toMatch(/^[^\\]+\/[^\\]+$/);
      expect(box.snapshot()).toEqual(before);
    },
  );

  test.each(['C:\\ws\\bin\\depot.exe', 'c:/WS/bin/depot.exe'])(
    'to-skill writes %s as a teammate needs it',
    async (command) => {
      const box = sandbox({ '.mcp.json': { mcpServers: { depot: { command } } } });
      const engine = await measuredOnWindows(box, box.server({ tools: tools(40) }));
      engine.apply(engine.preview({ id: 'to-skill', only: ['depot'] }).token);
      expect(box.json('.context-budget/depot-tools.gateway.json').servers.depot.command).toBe(
        '${workspaceFolder}/bin/depot.exe',
      );
    },
  );

  test('a command that cmd.exe does not find is reported as missing', async () => {
    const box = sandbox({ '.mcp.json': { mcpServers: { depot: { command: 'depot' } } } });
    const engine = await measuredOnWindows(box, { command: process.execPath, args: ['-e', 'process.exit(1)'] });
    expect((await engine.report()).servers).toMatchObject([{ reason: 'The command “depot” was not found.' }]);
  });

  test('the preview of a hook for all projects shows its whole command', () => {
    const { files } = windowsEngine(sandbox(), { host: 'claude-code' }).preview({ id: 'shape-results', scope: 'user' });
    expect(files.map(({ diff }) => diff).join()).toContain(
      '"node C:/home/.context-budget/hooks/claude-code-shape-results.cjs ; exit 0"',
    );
  });

  test('a file on the same drive but outside the workspace is not written', () => {
    const box = sandbox({ '../ws2/mcp.json': { servers: ENTRY } }).link('.vscode', '../ws2');
    expect(() => windowsEngine(box, { host: 'vscode' }).preview({ id: 'remove-server', only: ['a'] })).toThrow(
      /other projects/,
    );
  });

  test('a `.cmd` launcher starts through cmd.exe with its arguments quoted, and its whole tree is ended', async () => {
    const box = sandbox({
      '../node/npx.CMD': '',
      '.vscode/mcp.json': { servers: { a: { command: 'npx', args: ['a&b', '${env:APPDATA}'] } } },
    });
    const launched = [];
    const engine = windowsEngine(
      box,
      { host: 'vscode' },
      { env: { PATH: 'C:\\node', AppData: 'C:\\data' }, standIn: box.server({ tools: tools(2) }), launched },
    );
    await engine.measure({ fingerprints: engine.launches().map(({ fingerprint }) => fingerprint), inputs: {} });
    expect((await engine.report()).servers).toMatchObject([{ tools: 2 }]);
    expect(launched).toEqual([
      expect.arrayContaining(['cmd.exe', '/c', '""C:\\node\\npx.CMD" "a&b" "C:\\data""']),
      ['taskkill', '/pid', expect.any(String), '/t', '/f'],
    ]);
  });
});
