import { describe, expect, test } from 'vitest';
import { withTools } from '../../support/catalogs';
import { engineFor, sandbox } from '../../support/engine';
import { skill, tools } from '../../support/sandbox.mjs';

const ENTRY = { command: '/opt/shop/start' };
const NEEDS_SCOPE = /which all your projects use|outside the workspace|your other projects use .* too/;
/** The files that are the project's and the user's at once. */
const CONFIGS = {
  codex: { '.codex/config.toml': '[mcp_servers.shop]\ncommand = "/opt/shop/start"\n' },
  'gemini-cli': { '.gemini/settings.json': { mcpServers: { shop: ENTRY } } },
  cursor: { '.cursor/mcp.json': { mcpServers: { shop: ENTRY } } },
  opencode: { '.opencode/opencode.json': { mcp: { shop: { type: 'local', command: [ENTRY.command] } } } },
};
const SKILLS = { 'claude-code': '.claude', codex: '.agents', 'gemini-cli': '.gemini', copilot: '.agents' };

function atHome(files) {
  const box = sandbox();
  box.root = box.home;
  return box.write(files);
}

function expectUserWide(engine, request) {
  expect(() => engine.preview(request)).toThrow(NEEDS_SCOPE);
  const preview = engine.preview({ ...request, scope: 'user' });
  const notes = preview.notes.map(({ text }) => text).join('\n');
  expect(notes).toContain('which all your projects use');
  expect(notes).not.toMatch(/in this project|into the project/);
  return preview;
}

describe('with the workspace at home, the user’s scope is needed for', () => {
  test.each([
    ...Object.keys(CONFIGS).flatMap((host) => ['remove-server', 'to-gateway'].map((id) => [id, host])),
    ...['codex', 'gemini-cli', 'opencode'].flatMap((host) =>
      ['disable-server', 'disable-tools'].map((id) => [id, host]),
    ),
    ...['gemini-cli', 'opencode'].flatMap((host) => ['to-subagent', 'to-skill'].map((id) => [id, host])),
  ])('%s in %s', (id, host) => {
    const engine = withTools(atHome(CONFIGS[host]), host, 'shop', tools(40));
    expectUserWide(engine, { id, only: [id === 'disable-tools' ? 'shop/tool_1' : 'shop'] });
  });

  test.each(Object.entries(SKILLS))('pointers in %s', (host, folder) => {
    const names = Array.from({ length: 12 }, (_, index) => `job${index}`);
    const skills = names.map((name) => [
      `${folder}/skills/${name}/SKILL.md`,
      skill(name, 'Does one job well. '.repeat(9)),
    ]);
    expectUserWide(engineFor(atHome(Object.fromEntries(skills)), { host }), { id: 'pointers' });
  });

  test('split-instructions', () => {
    const box = atHome({ '.claude/CLAUDE.md': `# Me\n\n## Database\n\n${'Keep each migration small. '.repeat(90)}\n` });
    expectUserWide(engineFor(box, { host: 'claude-code' }), { id: 'split-instructions', only: ['Database'] });
  });
});

test('a skill that is written at home names its files from any folder', () => {
  const box = atHome(CONFIGS['gemini-cli']);
  const engine = withTools(box, 'gemini-cli', 'shop', tools(40));
  engine.apply(engine.preview({ id: 'to-skill', only: ['shop'], scope: 'user' }).token);
  expect(box.read('.agents/skills/shop-tools/SKILL.md')).toContain(`node ${box.home}/.context-budget/gateway.cjs`);
});

test('switching a server off at home keeps its command in Codex', () => {
  const box = atHome(CONFIGS.codex);
  const engine = engineFor(box, { host: 'codex' });
  engine.apply(engine.preview({ id: 'disable-server', only: ['shop'], scope: 'user' }).token);
  expect(box.read('.codex/config.toml')).toBe(`${CONFIGS.codex['.codex/config.toml']}enabled = false\n`);
});

test.each([
  ['folder', '.gemini'],
  ['file', '.gemini/settings.json'],
])('a %s of the workspace that the home folder links to is user-wide', (_, linked) => {
  const box = sandbox(CONFIGS['gemini-cli']);
  box.link(`~/${linked}`, box.path(linked));
  expectUserWide(engineFor(box, { host: 'gemini-cli' }), { id: 'disable-server', only: ['shop'] });
});

test('local settings at home, and a worktree in a host’s folder, are still the project’s', () => {
  const request = { id: 'disable-server', only: ['shop'] };
  const local = engineFor(atHome({ '.mcp.json': { mcpServers: { shop: ENTRY } } }), { host: 'claude-code' });
  expect(local.preview(request).notes[0].text).toContain('in this project');

  const box = sandbox();
  box.root = box.path('~/.codex/worktrees/one');
  const worktree = engineFor(box.write(CONFIGS.codex), { host: 'codex' });
  expect(worktree.preview(request).notes[0].text).toContain('in this project');
});
