import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { counterFor } from '../../../src/tokens/counter';
import { added, applyFix, engineFor, findingsOf, residentNames, sandbox, scan } from '../../support/engine';
import { writePreset } from '../../support/presets.mjs';
import { skill } from '../../support/sandbox.mjs';
import { hasCorpus } from '../../support/shared.mjs';

const PADDING =
  'Use it whenever that comes up, however the request is worded and whoever is asking, even in passing or as part of a larger job.';
const SKILLS = {
  'pdf-forms': `Fills in PDF forms. ${PADDING}`,
  deployApp: `Releases services to Kubernetes clusters. ${PADDING}`,
  review: `审查代码并指出安全问题。${PADDING}`,
};
const POINTER = '.claude/skills/find-skill';
const CONVERT = { id: 'pointers' };

const skillsIn = (root) =>
  Object.fromEntries(
    Object.entries(SKILLS).map(([name, description]) => [`${root}/${name}/SKILL.md`, skill(name, description)]),
  );
const listed = async (box, host) => residentNames(await scan(box, host), 'skill');
const indexed = (box, pointer = POINTER) =>
  box
    .read(`${pointer}/index.tsv`)
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split('\t')[0]);
const lookUp = (box, task, pointer = POINTER) =>
  execFileSync(process.execPath, [box.path(`${pointer}/lookup.cjs`), task], {
    cwd: box.root,
    env: box.env,
    encoding: 'utf8',
  });

test('Claude Code: skills stay untouched, one pointer is listed, and the saving is the real one', async () => {
  const box = sandbox(skillsIn('.claude/skills'));
  const before = box.snapshot();
  const { effects, notes } = applyFix(box, undefined, CONVERT);
  expect(box.snapshot()).toMatchObject(before);
  expect(box.json('.claude/settings.json').skillOverrides).toEqual({
    'pdf-forms': 'user-invocable-only',
    deployApp: 'user-invocable-only',
    review: 'user-invocable-only',
  });
  expect(await listed(box, 'claude-code')).toEqual(['find-skill']);
  expect((await scan(box, 'claude-code')).totals.resident).toBe(effects[0].after);
  expect(notes[0].text).toContain('has to think of looking');
  expect(box.read(`${POINTER}/SKILL.md`)).toMatch(/description: .*pdf-forms/);
  expect(JSON.stringify(Object.values(box.snapshot()))).not.toContain(box.base);
  engineFor(box).undo();
  expect(box.snapshot()).toEqual(before);
});

test('a folder that two hosts in use read is hidden for both, and both see the pointer', async () => {
  const box = sandbox({
    ...skillsIn('.claude/skills'),
    '.github/skills/own/SKILL.md': skill('own', PADDING).replaceAll('\n', '\r\n'),
    '.github/mcp.json': {},
  });
  const before = box.snapshot();
  expect(applyFix(box, 'copilot', CONVERT).effects.map(({ hostLabel, saves }) => [hostLabel, saves])).toEqual([
    ['Copilot CLI', 202],
    ['Claude Code', 95],
  ]);
  expect([await listed(box, 'copilot'), await listed(box, 'claude-code')]).toEqual([['find-skill'], ['find-skill']]);
  expect(box.read('.github/skills/own/SKILL.md')).toContain('\r\ndisable-model-invocation: true\r\n---\r\n');
  applyFix(box, 'copilot', { id: 'restore-skills' });
  expect(box.snapshot()).toEqual(before);
});

test('a selection can be converted, added to and restored, keeping earlier settings', async () => {
  const box = sandbox({
    ...skillsIn('.claude/skills'),
    '.claude/settings.json': { model: 'opus', skillOverrides: { review: 'on' } },
  });
  const before = box.snapshot();
  applyFix(box, 'claude-code', { ...CONVERT, only: ['review', 'deployApp'] });
  expect(await listed(box, 'claude-code')).toEqual(['find-skill', 'pdf-forms']);
  applyFix(box, 'claude-code', CONVERT);
  applyFix(box, 'claude-code', { id: 'restore-skills', only: ['review'] });
  expect([await listed(box, 'claude-code'), indexed(box)]).toEqual([
    ['find-skill', 'review'],
    ['deployApp', 'pdf-forms'],
  ]);
  applyFix(box, 'claude-code', { id: 'restore-skills' });
  expect(box.snapshot()).toEqual(before);
});

test('a manual-only skill is never offered, even if it becomes one later', () => {
  const manual = (name) => skill(name, 'Drops the production database.', 'disable-model-invocation: true\n');
  const box = sandbox({ ...skillsIn('.claude/skills'), '.claude/skills/drop/SKILL.md': manual('drop') });
  applyFix(box, 'claude-code', CONVERT);
  box.write({ '.claude/skills/review/SKILL.md': manual('review') });
  expect(lookUp(box, 'drop the production database')).toMatch(/^No skill/);
  engineFor(box).refreshIndexes();
  expect([indexed(box), engineFor(box).resolve('drop the production database', 5)]).toEqual([
    ['deployApp', 'pdf-forms'],
    [],
  ]);
  expect(box.read(`${POINTER}/SKILL.md`)).not.toContain('review');
  applyFix(box, 'claude-code', { id: 'restore-skills' });
  expect(box.read('.claude/skills/drop/SKILL.md')).toBe(manual('drop'));
});

test('the index follows edits and deletions, and its refresh does not block an undo', async () => {
  const box = sandbox(skillsIn('.claude/skills'));
  applyFix(box, 'claude-code', CONVERT);
  box.write({ '.claude/skills/review/SKILL.md': skill('review', 'Waters orchids.') });
  fs.rmSync(box.path('.claude/skills/pdf-forms'), { recursive: true });
  expect(lookUp(box, 'water an orchid, fill a pdf')).toBe('.claude/skills/review/SKILL.md: Waters orchids.\n');
  expect(findingsOf(await scan(box, 'claude-code'), 'stale-pointer')).toMatchObject([
    { fixes: [{ id: 'refresh-pointers' }] },
  ]);
  engineFor(box).refreshIndexes();
  expect([indexed(box), (await scan(box, 'claude-code')).findings]).toEqual([['deployApp', 'review'], []]);
  engineFor(box).undo();
  expect(box.has(POINTER)).toBe(false);
});

test.each([
  ['filling a form', 'pdf-forms'],
  ['deploying my app', 'deployApp'],
  ['帮我审查这段代码', 'review'],
])('the script and resolve both find “%s”', (task, name) => {
  const box = sandbox(skillsIn('.claude/skills'));
  applyFix(box, 'claude-code', CONVERT);
  expect([lookUp(box, task).split(':')[0], engineFor(box).resolve(task, 1)[0].file]).toEqual(
    Array(2).fill(`.claude/skills/${name}/SKILL.md`),
  );
});

test('user skills need the user’s choice, get a pointer in their own scope, and may be read without asking', async () => {
  const box = sandbox(skillsIn('~/.claude/skills'));
  const before = box.snapshot('~/.claude');
  expect(() => applyFix(box, 'claude-code', CONVERT)).toThrow(/Only your user-level skills.*outside the workspace/);
  applyFix(box, 'claude-code', { ...CONVERT, scope: 'user' });
  expect([await listed(box, 'claude-code'), box.snapshot()]).toEqual([['find-user-skill'], {}]);
  expect(box.json('~/.claude/settings.json').permissions).toEqual({ allow: ['Read(~/.claude/skills/**)'] });
  expect(lookUp(box, 'pdf', '~/.claude/skills/find-user-skill')).toContain(
    box.path('~/.claude/skills/pdf-forms/SKILL.md'),
  );
  applyFix(box, 'claude-code', { id: 'restore-skills', scope: 'user' });
  expect(box.snapshot('~/.claude')).toEqual(before);
});

test('warns about skills that need the host, and leaves one that is linked from outside', () => {
  const box = sandbox({
    ...skillsIn('.claude/skills'),
    '.claude/skills/forked/SKILL.md': skill('forked', PADDING, 'context: fork\n'),
    '~/linked/SKILL.md': skill('linked', PADDING),
  });
  const notes = applyFix(box.link('.claude/skills/linked', box.path('~/linked')), 'claude-code', CONVERT)
    .notes.map(({ text }) => text)
    .join('\n');
  expect(notes).toMatch(
    /`context` takes effect only when the host runs a skill.*forked[^]*linked stays listed: it is linked/,
  );
  expect(indexed(box)).not.toContain('linked');
});

test('from a package, says where a parent folder’s skill is and does not call it linked', () => {
  const box = sandbox({
    '.git/HEAD': 'ref: refs/heads/main\n',
    ...skillsIn('.claude/skills'),
    'packages/app/README.md': '# App\n',
  });
  const engine = engineFor(box, { host: 'claude-code', roots: [box.path('packages/app')] });
  expect(() => engine.preview(CONVERT)).toThrow('it is in ../../.claude/skills, outside this workspace');
});

test('leaves a skill that the switch would damage or fail to hide, and follows a renamed one', async () => {
  const box = sandbox({
    ...skillsIn('.claude/skills'),
    '.claude/skills/indented/SKILL.md': `---\n  name: indented\n  description: ${PADDING}\n---\n`,
    '.claude/skills/flow/SKILL.md': '---\n{name: flow, description: Flows.}\n---\n',
    '.claude/skills/latin/SKILL.md': Buffer.from(skill('latin', 'Café.'), 'latin1'),
    '.github/copilot-instructions.md': 'Be brief.',
  });
  applyFix(box, 'claude-code', CONVERT);
  expect(await listed(box, 'vscode')).toEqual(['find-skill', 'flow', 'latin']);
  fs.renameSync(box.path('.claude/skills/review'), box.path('.claude/skills/renamed'));
  engineFor(box).refreshIndexes();
  expect(lookUp(box, '审查')).toContain('renamed/SKILL.md');
  applyFix(box, 'vscode', { id: 'restore-skills' });
  expect(await listed(box, 'vscode')).toHaveLength(6);

  const overridden = sandbox({
    ...skillsIn('.claude/skills'),
    '.claude/settings.local.json': { skillOverrides: { review: 'on' } },
  });
  expect(applyFix(overridden, 'claude-code', CONVERT)).toMatchObject({
    title: 'Convert 2 skills to pointers',
    notes: expect.arrayContaining([{ kind: 'info', text: expect.stringContaining('review stays listed') }]),
  });
});

test('one project’s settings never rewrite the user’s index', () => {
  const box = sandbox(skillsIn('~/.claude/skills'));
  applyFix(box, 'claude-code', { ...CONVERT, scope: 'user' });
  const before = box.snapshot('~/');
  engineFor(box.write({ '.claude/settings.json': { skillOverrides: { review: 'off' } } })).refreshIndexes();
  expect(box.snapshot('~/')).toEqual(before);
});

test('says so where a pointer would save nothing', async () => {
  const box = sandbox({ '.claude/skills/a/SKILL.md': skill('a', 'Bakes.') });
  expect(() => applyFix(box, 'claude-code', CONVERT)).toThrow(/would save nothing/);
  expect((await scan(box, 'claude-code')).findings).toEqual([]);
});

test('a damaged record is reported and never overwritten', async () => {
  const box = sandbox(skillsIn('.claude/skills'));
  applyFix(box, 'claude-code', { ...CONVERT, only: ['review', 'deployApp'] });
  box.write({ [`${POINTER}/pointer.json`]: '<<<<<<< ours' });
  expect(() => applyFix(box, 'claude-code', CONVERT)).toThrow(/pointer\.json is damaged/);
  expect((await scan(box, 'claude-code')).findings).toMatchObject([{ rule: 'stale-pointer', fixes: [] }]);
});

describe.skipIf(!hasCorpus)('with the 418 corpus skills', () => {
  test.each([
    [false, 150],
    [true, 45],
  ])(
    'bare: %s adds at most %i tokens, a lookup prints at most 500, and undo restores every byte',
    async (bare, most) => {
      const box = writePreset(sandbox(), 'skills418');
      const before = box.snapshot();
      applyFix(box, undefined, { ...CONVERT, bare });
      for (const host of ['claude-code', 'copilot']) expect(added(await scan(box, host))).toBeLessThanOrEqual(most);
      for (const task of ['write an airflow dag', '中文代码审查 提交规范 文档'])
        expect(counterFor('o200k_base')(lookUp(box, task))).toBeLessThanOrEqual(500);
      expect(lookUp(box, 'write an airflow dag')).toMatch(/^\.agents\/skills\/airflow-dag-patterns\/SKILL\.md/);
      engineFor(box).undo();
      expect(box.snapshot()).toEqual(before);
    },
  );
});

test('a host that comes into use later gets the skills hidden too, and an empty config that was there stays', async () => {
  const box = sandbox({ ...skillsIn('.agents/skills'), 'opencode.json': '{}\n' });
  applyFix(box, undefined, CONVERT);
  applyFix(box.write({ '.codex/config.toml': '' }), 'codex', CONVERT);
  expect(await listed(box, 'codex')).toEqual(['find-skill', 'search-hidden-skills-before-any-task']);
  applyFix(box, 'codex', { id: 'restore-skills' });
  expect([await listed(box, 'opencode'), await listed(box, 'codex')].map((names) => names.length)).toEqual([3, 3]);
  expect(box.read('opencode.json')).toBe('{}\n');
});

describe('what the user writes in a pointer’s SKILL.md', () => {
  const FILE = `${POINTER}/SKILL.md`;
  const NOTE = 'Ask the platform team before you add a skill.\n';

  function converted() {
    const box = sandbox(skillsIn('.claude/skills'));
    applyFix(box, 'claude-code', CONVERT);
    return box;
  }

  test('a note blocks the undo, and outlives the pointer', () => {
    const box = converted();
    box.write({ [FILE]: box.read(FILE) + NOTE });
    const before = box.snapshot();
    expect(() => engineFor(box).undo()).toThrow(/SKILL\.md has changed since the fix/);
    expect(box.snapshot()).toEqual(before);
    applyFix(box, 'claude-code', { id: 'restore-skills' });
    expect(fs.readdirSync(box.path(POINTER))).toEqual(['notes.md']);
    expect(box.read(`${POINTER}/notes.md`)).toContain(NOTE);
  });

  test.each(['Our own skills.', 'Look up a hidden skill before a task on anything we ship.'])(
    'the description “%s” survives restoring, converting and refreshing',
    (description) => {
      const box = converted();
      const text = box.read(FILE).replace(/^description: .*/m, `description: ${description}`) + NOTE;
      box.write({ [FILE]: text });
      applyFix(box, 'claude-code', { id: 'restore-skills', only: ['review'] });
      expect(indexed(box)).toEqual(['deployApp', 'pdf-forms']);
      applyFix(box, 'claude-code', CONVERT);
      fs.rmSync(box.path('.claude/skills/pdf-forms'), { recursive: true });
      engineFor(box).refreshIndexes();
      expect({ text: box.read(FILE), indexed: indexed(box) }).toEqual({ text, indexed: ['deployApp', 'review'] });
    },
  );
});

test('a comment on the hiding line survives restoring', async () => {
  const box = sandbox(skillsIn('.github/skills'));
  applyFix(box, 'copilot', CONVERT);
  const file = '.github/skills/review/SKILL.md';
  box.write({ [file]: box.read(file).replace(': true', ': true # Too long for the listing.') });
  applyFix(box, 'copilot', { id: 'restore-skills', only: ['review'] });
  expect(box.read(file)).toContain('disable-model-invocation: false # Too long for the listing.');
  expect(await listed(box, 'copilot')).toContain('review');
});

describe.each([
  ['copilot', '.github/skills', 'find-skill'],
  ['codex', '.agents/skills', 'search-hidden-skills-before-any-task'],
])('on %s, where the switch travels with a skill’s folder', (host, root, pointer) => {
  const MANUAL = 'disable-model-invocation: true\n';

  function withStray(how) {
    const box = sandbox({ ...skillsIn(root), [`${root}/manual/SKILL.md`]: skill('manual', 'By hand only.', MANUAL) });
    box.write({ [`${root}/manual/agents/openai.yaml`]: 'policy:\n  allow_implicit_invocation: false\n' });
    applyFix(box, host, CONVERT);
    fs.cpSync(box.path(`${root}/review`), box.path(`${root}/audit`), { recursive: true });
    if (how === 'renamed') fs.rmSync(box.path(`${root}/review`), { recursive: true });
    const file = `${root}/audit/SKILL.md`;
    box.write({ [file]: box.read(file).replace('name: review', 'name: audit') });
    engineFor(box, { host }).refreshIndexes();
    return box;
  }
  const strays = async (box) => findingsOf(await scan(box, host), 'stale-pointer');

  test.each(['renamed', 'copied'])('a %s skill is reported, and can join the index or the listing', async (how) => {
    const box = withStray(how);
    const findings = await strays(box);
    expect(findings).toMatchObject([{ severity: 'warning', subjects: ['audit'] }]);
    const [toIndex, toListing] = findings[0].fixes;
    applyFix(box, host, toIndex);
    expect(indexed(box, `${root}/${pointer}`)).toContain('audit');
    expect(await strays(box)).toEqual([]);
    engineFor(box).undo();
    applyFix(box, host, toListing);
    expect(await listed(box, host)).toEqual(['audit', pointer]);
  });
});
