// trim-host, disable-plugin, disable-subagents and scope-rule. test/wire/switching-off.test.ts has the real hosts.
import { describe, expect, test } from 'vitest';
import { described, notes, skillsIn } from '../../support/case-parts.mjs';
import { marketplace, plugin } from '../../support/claude-plugins.mjs';
import { added, applyFix, engineFor, findingsOf, sandbox, scan } from '../../support/engine';
import { claudeFile, lines } from '../../support/transcripts.mjs';

const LOCAL = '.claude/settings.local.json';
const call = (name, input = {}) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id: name, name, input }] },
});

function talk(box, count, ...records) {
  for (let index = 0; index < count; index++) {
    const message = { id: `message-number-${index}`, content: [], usage: { input_tokens: 100 } };
    const reply = { type: 'assistant', timestamp: new Date(Date.now() + 1000).toISOString(), message };
    box.write({ [claudeFile(box, `c${index}`)]: lines(reply, ...(index === 0 ? records : [])) });
  }
  return box;
}

async function afterReadingUse(box, settings = {}) {
  const engine = engineFor(box, { host: 'claude-code', ...settings });
  await engine.use();
  return engine;
}

function withPlugins(count, filesOf) {
  const box = sandbox();
  const names = Array.from({ length: count }, (_, index) => `kit${index}`);
  box.write(
    marketplace(
      box.home,
      names.map((name) => ({ name })),
    ),
  );
  for (const [index, name] of names.entries()) box.write(plugin(name, filesOf(name, index)));
  return box;
}

describe('trim-host', () => {
  test('suggests what ten conversations never used, and no more', async () => {
    const engine = await afterReadingUse(talk(sandbox(), 10, call('Workflow'), call('Skill', { skill: 'dataviz' })));
    const [{ id, only, risk }] = engine.suggestions().fixes;
    expect({ id, risk }).toEqual({ id: 'trim-host', risk: 'loss' });
    expect(only).toEqual(expect.arrayContaining(['ScheduleWakeup', 'claude-api', 'claude-code-guide']));
    expect(
      only.filter((name) => /^(Workflow|dataviz|Agent|Bash|Read|Edit|Write|Skill|Memory guidance)$/.test(name)),
    ).toEqual([]);
    expect(engine.preview({ id, only: ['Workflow'] }).notes.map(({ text }) => text)).toEqual([
      'Workflow: The agent cannot run scripted workflows of many subagents.',
      '“Workflow” was used 1 time in 10 conversations.',
    ]);
  });

  test('suggests nothing after nine, and lists the choices', async () => {
    const engine = await afterReadingUse(talk(sandbox(), 9));
    expect(engine.suggestions().fixes).toEqual([]);
    const { files, notes } = engine.preview({ id: 'trim-host' });
    expect(files).toEqual([]);
    expect(notes.map(({ text }) => text).join('\n')).toMatch(
      /too few recent conversations.*\nWorkflow \([\d,]+ tokens\): The agent/,
    );
  });

  test.each(['Bash', 'Read', 'Edit'])('refuses %s', (name) => {
    expect(() => applyFix(sandbox(), 'claude-code', { id: 'trim-host', only: [name] })).toThrow('always stay');
  });

  test('writes only personal settings, and leaves the workspace only when told to', () => {
    const box = sandbox({ 'opencode.json': {}, '~/.config/opencode/opencode.json': { permission: 'ask' } });
    const request = { id: 'trim-host', only: ['todowrite'] };
    expect(() => applyFix(box, 'opencode', request)).toThrow('would write outside the workspace');
    applyFix(box, 'opencode', { ...request, scope: 'user' });
    expect(box.json('~/.config/opencode/opencode.json')).toEqual({ permission: { '*': 'ask', todowrite: 'deny' } });
    applyFix(box, 'opencode', { id: 'revert', change: 'trim-host-todowrite', scope: 'all' });
    expect(box.json('~/.config/opencode/opencode.json')).toEqual({ permission: 'ask' });
  });

  test('is listed in Fit to budget unticked, and brings the target no nearer', async () => {
    const engine = await afterReadingUse(talk(sandbox({ 'CLAUDE.md': notes('shop', 20) }), 10), { isHeadless: true });
    const request = { id: 'fit', target: 10, allowLoss: true };
    const { fit } = engine.preview(request);
    expect(fit.steps).toContainEqual(expect.objectContaining({ key: 'trim-host:Workflow', isOn: false, risk: 'loss' }));
    const ticked = engine.preview({ ...request, with: ['trim-host:Workflow'] });
    expect({ reached: ticked.fit.reached, saves: ticked.effects[0].saves > 1000 }).toEqual({
      reached: fit.reached,
      saves: true,
    });
  });
});

describe('plugins', () => {
  test('ten that overflow the listing reach the target only when loss is allowed', async () => {
    const box = withPlugins(10, (name) => ({
      ...skillsIn('skills', name, 25, 14),
      'agents/fitter.md': described('fitter', 25),
    }));
    const request = { id: 'fit', target: 6000 };
    const careful = engineFor(box, { host: 'claude-code' }).preview(request);
    expect(careful.files).toEqual([]);
    expect(careful.notes[1].text).toMatch(/^Left: the plugin “kit\d” .* only if the agent may lose something/);
    const { fit } = applyFix(box, 'claude-code', { ...request, allowLoss: true });
    expect(added(await scan(box, 'claude-code'))).toBe(fit.reached);
    expect(fit.reached).toBeLessThanOrEqual(6000);
    expect(Object.keys(box.json(LOCAL).enabledPlugins).length).toBeLessThan(10);
  });

  test('one that was never used goes before a larger one that was', async () => {
    const box = withPlugins(2, (name, index) => skillsIn('skills', name, 10 + 5 * index));
    const engine = await afterReadingUse(talk(box, 10, call('Skill', { skill: 'kit1:kit1-0' })));
    const target = added(await engine.report()) - 500;
    const steps = engine.preview({ id: 'fit', target, allowLoss: true }).fit.steps.filter(({ isOn }) => isOn);
    expect(steps.map(({ key }) => key)).toEqual(['disable-plugin:kit0']);
  });

  test('a heavy one is found at the line that switches it on, and its own files are not linted', async () => {
    const box = withPlugins(1, (name) => ({
      ...skillsIn('skills', name, 20),
      'skills/odd/SKILL.md': '---\ndescription: a: b\n---\n',
      'agents/a.md': described('a'),
    }));
    const { findings } = await scan(box, 'claude-code', { budget: 500 });
    expect(findings.map(({ rule, file }) => `${rule} ${file}`).sort()).toEqual([
      'heavy-plugin ~/.claude/settings.json',
      'over-budget ~/.claude/settings.json',
    ]);
    const titles = ['Switch off plugin “kit0” in this project', 'Switch off plugin “kit0” everywhere'];
    expect(findingsOf({ findings }, 'heavy-plugin')[0].fixes.map(({ title }) => title)).toEqual(titles);
    const { offers } = engineFor(box, { host: 'claude-code' }).actionsAt(box.path('~/.claude/settings.json'), 3);
    expect(offers.map(({ title }) => title)).toEqual(titles);
  });

  test('one that another needs is not switched off alone', () => {
    const box = withPlugins(2, () => ({}));
    box.write(plugin('kit1', {}, { dependencies: ['kit0'] }));
    expect(() => applyFix(box, 'claude-code', { id: 'disable-plugin', only: ['kit0'] })).toThrow('“kit1” would go too');
  });

  test('the switch for everywhere is refused while the project switches it on', () => {
    const box = withPlugins(1, () => ({})).write({
      '.claude/settings.json': { enabledPlugins: { 'kit0@market': true } },
    });
    expect(() => applyFix(box, 'claude-code', { id: 'disable-plugin', only: ['kit0'], scope: 'user' })).toThrow(
      'stronger setting',
    );
  });
});

test('many small subagents are switched off in one step, and the one that owns a server stays', async () => {
  const files = Array.from({ length: 60 }, (_, index) => [`.claude/agents/a${index}.md`, described(`a${index}`, 3)]);
  const box = sandbox(Object.fromEntries(files));
  box.write({ '.claude/agents/owner.md': described('owner', 40).replace('---\n', '---\nmcpServers: [db]\n') });
  const { fit } = applyFix(box, 'claude-code', { id: 'fit', target: 2200, allowLoss: true });
  expect(added(await scan(box, 'claude-code'))).toBeLessThanOrEqual(2200);
  expect(fit.steps.map(({ key }) => key)).toEqual([expect.stringMatching(/^disable-subagents:a\d+,/)]);
  expect(box.json(LOCAL).permissions.deny).not.toContain('Agent(owner)');
});

describe('scope-rule', () => {
  const RULE = `# Tests\n\n${notes('tests', 30)}`;
  test.each([
    [
      'cursor',
      '.cursor/rules/t.mdc',
      'globs: test/**\nalwaysApply: true\n',
      {},
      'globs: test/**\nalwaysApply: false\n',
    ],
    [
      'cursor',
      '.cursor/rules/t.mdc',
      'globs: **/*\nalwaysApply: true\n',
      {},
      'globs:\nalwaysApply: false\ndescription: "Rules on Tests"\n',
    ],
    [
      'copilot',
      '.github/instructions/t.instructions.md',
      'applyTo: "**"\n',
      { paths: ['a/**', 'b/**'] },
      'applyTo: "a/**,b/**"\n',
    ],
    [
      'vscode-local',
      '.github/instructions/t.instructions.md',
      'applyTo: "**"\ndescription: Tests\n',
      {},
      'description: Tests\n',
    ],
    ['claude-code', '.claude/rules/t.md', 'owner: me\n', { paths: ['a/**'] }, 'owner: me\npaths: ["a/**"]\n'],
  ])('in %s turns %s with %j', (host, file, before, options, after) => {
    const box = sandbox({ [file]: `---\n${before}---\n${RULE}` });
    expect(applyFix(box, host, { id: 'scope-rule', only: ['t'], ...options }).effects[0].saves).toBeGreaterThan(150);
    expect(box.read(file)).toBe(`---\n${after}---\n${RULE}`);
  });

  test('asks for paths where the agent cannot ask for a rule', () => {
    const box = sandbox({ '.claude/rules/t.md': RULE });
    expect(() => applyFix(box, 'claude-code', { id: 'scope-rule', only: ['t'] })).toThrow('Give the paths');
  });

  test('is never chosen for the user', () => {
    const box = sandbox({ '.cursor/rules/t.mdc': `---\nalwaysApply: true\n---\n${RULE}` });
    const { files, fit } = applyFix(box, 'cursor', { id: 'fit', target: 10, allowLoss: true });
    expect({ files, steps: fit.steps }).toMatchObject({
      files: [],
      steps: [{ key: 'scope-rule:.cursor/rules/t.mdc', isOn: false }],
    });
    expect(applyFix(box, 'cursor', { id: 'fit', target: 10, with: [fit.steps[0].key] }).files).toHaveLength(1);
  });
});
