import path from 'node:path';
import { expect, test } from 'vitest';
import { added, applyFix, engineFor, measured, sandbox, scan } from '../../support/engine';
import { skill, tools } from '../../support/sandbox.mjs';
import { words } from '../../support/transcripts.mjs';

const EAGER = { toolSearch: false };

async function crowded() {
  const skills = Object.fromEntries(
    [...'abcdef'].map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name, words(60))]),
  );
  const box = sandbox({ ...skills, 'CLAUDE.md': `# Shop\n\nAlways.\n\n## Release\n${words(300)}\n` });
  const small = box.server({ tools: tools(3, 'small') });
  box.write({ '.mcp.json': { mcpServers: { small, again: small, heavy: box.server({ tools: tools(30, 'heavy') }) } } });
  return { box, own: added(await (await measured(box, 'claude-code', EAGER)).report()) };
}
const stepsOf = ({ fit }) => fit.steps.filter(({ isOn }) => isOn).map(({ key }) => key);

test('takes the least intrusive steps that are enough, and no needless one', async () => {
  const { box, own } = await crowded();
  const stepsTo = (target) => stepsOf(engineFor(box, EAGER).preview({ id: 'fit', target }));
  expect(stepsTo(own)).toEqual([]);
  expect(stepsTo(own - 100)).toEqual(['remove-duplicates']);
  expect(stepsTo(own - 400)).toEqual(['remove-duplicates', 'pointers']);
  expect(stepsTo(own - 1200)).toEqual(['remove-duplicates', 'to-gateway:heavy']);
});

test('says how close it gets without removing a capability, applies as one step and undoes as one', async () => {
  const { box } = await crowded();
  const before = box.snapshot();
  const preview = applyFix(box, 'claude-code', { id: 'fit', target: 10 }, EAGER);
  expect(preview.notes.slice(0, 2).map(({ text }) => text)).toEqual([
    expect.stringMatching(/over the target\.$/),
    expect.stringMatching(/^Left: CLAUDE\.md \(\d+\)\. Rules move only when you choose/),
  ]);
  expect(stepsOf(preview)).toEqual(['remove-duplicates', 'pointers', 'to-subagent:heavy', 'to-subagent:small']);
  expect(added(await scan(box, 'claude-code', EAGER))).toBe(preview.fit.reached);
  engineFor(box).undo();
  expect(box.snapshot()).toEqual(before);
});

const GUIDE = `# Shop guide

Never push to main.

## Building
${words(400)}
### Flags
${words(100)}
## Releasing, by hand
${words(200)}

# Appendix
${words(150)}
`;

test('sections are listed unticked, and none moves until the user names it', async () => {
  const box = sandbox({ 'CLAUDE.md': GUIDE });
  const offered = await box.cliJson('fix', '--to', '10', '--allow-loss', '--write');
  expect(offered.fit.steps.map(({ key, isOn, isUsersChoice }) => ({ key, isOn, isUsersChoice }))).toEqual(
    ['Building', 'Releasing, by hand', 'Appendix'].map((heading) => ({
      key: `split-instructions:CLAUDE.md#${heading}`,
      isOn: false,
      isUsersChoice: true,
    })),
  );
  expect({ files: offered.files, text: box.read('CLAUDE.md') }).toEqual({ files: [], text: GUIDE });
  expect((await box.cli('fix', '--to', '10')).stdout).toMatch(
    /no longer see a rule that moves[^]*\[ \] Move “Building”/,
  );

  const named = 'split-instructions:CLAUDE.md#Releasing\\, by hand,CLAUDE.md#Flags';
  const moved = await box.cliJson('fix', '--to', '10', '--with', named, '--write');
  expect(box.read('CLAUDE.md').match(/^#.*/gm)).toEqual(['# Shop guide', '## Building', '# Appendix']);
  expect(moved.notes.map(({ text }) => text).join()).toContain('The agent will no longer see these rules');
  expect(added(await box.cliJson('scan'))).toBe(moved.fit.reached);
});

test.each([
  ['a title', 'CLAUDE.md#Shop guide', /title is not a section/],
  ['a file alone', 'CLAUDE.md', /Name the section to move/],
  ['an unknown section', 'CLAUDE.md#Cooking', /no section “CLAUDE.md#Cooking”/],
])('naming %s is refused', (_, name, refusal) => {
  const engine = engineFor(sandbox({ 'CLAUDE.md': GUIDE }));
  expect(() => engine.preview({ id: 'fit', target: 10, with: [name] })).toThrow(refusal);
});

test('a step can be left out, from the CLI too', async () => {
  const { box } = await crowded();
  const { fit, files, before, after } = await box.cliJson(
    'fix',
    '--to',
    '0',
    '--without',
    'pointers',
    '--tool-search',
    'off',
    '--probe',
  );
  expect(fit.steps.find(({ key }) => key === 'pointers').isOn).toBe(false);
  expect([files.some((file) => file.includes('find-skill')), after < before]).toEqual([false, true]);
});

test.each([
  ['fix', 3],
  ['fix', 5],
  ['undo', 3],
])('a %s that is killed at its rename number %i leaves every file old after the next run', async (command, fatal) => {
  const { box } = await crowded();
  const before = box.snapshot();
  const fix = ['fix', '--apply', 'pointers', '--write'];
  if (command === 'undo') {
    box.write({ '.github/mcp.json': {} });
    Object.assign(before, box.snapshot());
    await box.cli(...fix);
  }
  const settled = box.snapshot();
  const killer = `const fs = require('fs'), rename = fs.renameSync; let count = 0;
    fs.renameSync = (...args) => (++count === ${fatal} && process.kill(process.pid, 'SIGKILL'), rename(...args));`;
  box.write({ '../killer.cjs': killer }).env.NODE_OPTIONS = `--require ${path.join(box.base, 'killer.cjs')}`;
  expect((await box.cli(...(command === 'fix' ? fix : ['undo']))).code).toBe('SIGKILL');
  expect(box.snapshot()).not.toEqual(settled);
  delete box.env.NODE_OPTIONS;
  await box.cli('scan');
  expect(box.snapshot()).toEqual(before);
});

test('a subagent that Gemini CLI lists only once it is accepted is counted as listed', async () => {
  const box = sandbox({});
  box.write({ '.gemini/settings.json': { mcpServers: { heavy: box.server({ tools: tools(30, 'heavy') }) } } });
  await measured(box, 'gemini-cli');
  const { fit, notes } = applyFix(box, 'gemini-cli', { id: 'fit', target: 1 });
  const listing = Number(
    notes
      .map(({ text }) => text)
      .join()
      .match(/Accepting adds (\d+) tokens/)[1],
  );
  expect(fit.reached).toBe(added(await scan(box, 'gemini-cli')) + listing);
});

test.each([
  [
    'a missing comma',
    '{ "mcpServers": { "a": { "command": "a" } "b": { "command": "b" } } }',
    /^! \.mcp\.json is not fully counted\. \S/m,
  ],
  ['a server that is not measured', { mcpServers: { a: { command: 'a' } } }, /^! 1 server not measured/m],
])('a total that is incomplete through %s is not called within the target', async (_, config, warning) => {
  const { stdout } = await sandbox({ 'CLAUDE.md': 'Be brief.', '.mcp.json': config }).cli('fix', '--to', '3000');
  expect(stdout).toMatch(/^What could be counted is within 3,000 tokens, but the total is incomplete\./);
  expect(stdout).toMatch(warning);
});

test('a complete total is called within the target', () => {
  const { title, notes } = engineFor(sandbox({ 'CLAUDE.md': 'Be brief.' })).preview({ id: 'fit', target: 3000 });
  expect({ title, notes }).toEqual({ title: 'Already within 3,000 tokens', notes: [] });
});
