import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setFrontmatterLine } from '../../../src/formats/frontmatter';
import { applyFix, engineFor, findingsOf, residentNames, sandbox, scan } from '../../support/engine';
import { words } from '../../support/transcripts.mjs';

const LONG = words(200).trim();
const TEXT = `# Shop

See [the schema](#schema) and [the wiki][wiki].

## Database

${LONG} [Guide](docs/db.md#locks), [style](#style), [schema](#schema), [site](https://example.com), [notes][notes], \`[code](a.md)\`, @docs/db.md

\`\`\`sh
# not a heading
\`\`\`

### Schema

[wiki]: https://wiki.example.com

## Style

Short.

[notes]: docs/notes.md
`;
const split = (name, paths) => ({ id: 'split-instructions', only: [name], paths });

test('a section moves to a skill with every link still right, and the saving is the real one', async () => {
  const box = sandbox({ 'CLAUDE.md': TEXT, 'docs/db.md': 'Locks. See [it](../CLAUDE.md#database).' });
  const before = box.snapshot();
  const { effects } = applyFix(box, 'claude-code', split('CLAUDE.md#Database'));
  expect(box.read('CLAUDE.md')).toBe(
    '# Shop\n\nSee [the schema](.claude/skills/database/SKILL.md#schema) and [the wiki][wiki].\n\n[wiki]: https://wiki.example.com\n\n## Style\n\nShort.\n\n[notes]: docs/notes.md\n',
  );
  const moved = box.read('.claude/skills/database/SKILL.md');
  expect(moved).toContain(
    '[Guide](../../../docs/db.md#locks), [style](../../../CLAUDE.md#style), [schema](#schema), [site](https://example.com), [notes][notes], `[code](a.md)`, [docs/db.md](../../../docs/db.md)',
  );
  expect(moved).toMatch(
    /^description: .*Database and Schema[^]*# not a heading[^]*\[notes\]: \.\.\/\.\.\/\.\.\/docs\/notes\.md\n$/m,
  );
  expect(box.read('docs/db.md')).toContain('(../.claude/skills/database/SKILL.md#database)');
  expect((await scan(box, 'claude-code')).totals.resident).toBe(effects[0].after);
  engineFor(box).undo();
  expect(box.snapshot()).toEqual(before);
});

test('twin files both lose the section, and every host in use gets it as a skill', async () => {
  const text = TEXT.replaceAll('\n', '\r\n');
  const box = sandbox({ 'CLAUDE.md': text, 'AGENTS.md': text, '.codex/config.toml': '' });
  applyFix(box, 'claude-code', split('CLAUDE.md'));
  expect(box.read('AGENTS.md')).toBe(box.read('CLAUDE.md'));
  expect(box.read('.agents/skills/database/SKILL.md')).not.toMatch(/(?<!\r)\n/);
  for (const host of ['claude-code', 'codex'])
    expect(residentNames(await scan(box, host), 'skill')).toEqual(['database']);
});

test('a scoped rule is on demand, and is refused where a host in use has none', async () => {
  const box = sandbox({ 'CLAUDE.md': TEXT });
  applyFix(box, 'claude-code', split('Database', ['db/**']));
  expect((await scan(box, 'claude-code')).items.find(({ name }) => name === '.claude/rules/database.md')).toMatchObject(
    { resident: 0 },
  );
  expect(() => applyFix(sandbox({ 'AGENTS.md': TEXT }), 'codex', split('Database', ['db/**']))).toThrow(
    /no rules that are scoped/,
  );
});

test('a small or unknown section is refused, and each section’s cost is annotated', () => {
  const box = sandbox({ 'CLAUDE.md': TEXT });
  expect(() => applyFix(box, 'claude-code', split('Style'))).toThrow(/would save nothing/);
  expect(() => applyFix(box, 'claude-code', split('Nope'))).toThrow(/no section “Nope”/);
  expect(
    engineFor(box)
      .annotations()[0]
      .sections.map(({ key, line, tokens }) => [key, line, tokens > 200]),
  ).toEqual([
    ['CLAUDE.md#Database', 5, true],
    ['CLAUDE.md#Schema', 13, false],
    ['CLAUDE.md#Style', 17, false],
  ]);
});

test('a frontmatter switch changes one line, is idempotent, and reverses to the same bytes', () => {
  const line = fc.constantFrom(
    'name: a',
    'description: "x: y"',
    'notes: |\n  off: true',
    '# a comment',
    'tags:\n  - off',
    'off: false',
    '',
  );
  const file = fc.record({
    lines: fc.uniqueArray(line, { minLength: 1 }),
    eol: fc.constantFrom('\n', '\r\n'),
    bom: fc.constantFrom('', '\uFEFF'),
    body: fc.constantFrom('', 'off: no\n---\n'),
  });
  fc.assert(
    fc.property(file, ({ lines, eol, bom, body }) => {
      const before = bom + `---\n${lines.join('\n')}\n---\n${body}`.replaceAll('\n', eol);
      const { text, previous } = setFrontmatterLine(before, 'off', 'off: true');
      const others = (whole) => whole.split(eol).filter((each) => !/^off: (true|false)$/.test(each));
      expect(others(text)).toEqual(others(before));
      expect([
        setFrontmatterLine(text, 'off', 'off: true').text,
        setFrontmatterLine(text, 'off', previous).text,
      ]).toEqual([text, before]);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('text stays where its readers are: not out of a private file, into an ignored one, or into a denied skill', () => {
  const git = { '.git/HEAD': '' };
  expect(() => applyFix(sandbox({ ...git, 'CLAUDE.local.md': TEXT }), 'claude-code', split('Database'))).toThrow(
    /is private/,
  );
  expect(() =>
    applyFix(sandbox({ ...git, '.gitignore': '.claude/\n', 'CLAUDE.md': TEXT }), 'claude-code', split('Database')),
  ).toThrow(/would lose the text/);
  expect(() =>
    applyFix(
      sandbox({ 'opencode.json': '{"permission":{"skill":"deny"}}', 'AGENTS.md': TEXT }),
      'opencode',
      split('Database'),
    ),
  ).toThrow(/would not see the text/);
});

test('comments hold no headings, underlined headings end a section, and the README and images follow', () => {
  const box = sandbox({
    'CLAUDE.md': `## Rel\n\n<!-- note\n## Old\n-->\n${LONG} <img src="a.png">\n\nSecurity\n--------\n\nNever push.\n`,
    'README.md': '[r](CLAUDE.md#rel)',
  });
  applyFix(box, 'claude-code', split('Rel'));
  expect(box.read('CLAUDE.md')).toBe('Security\n--------\n\nNever push.\n');
  expect(box.read('.claude/skills/rel/SKILL.md')).toMatch(/## Old\n-->[^]*src="\.\.\/\.\.\/\.\.\/a\.png"/);
  expect(box.read('README.md')).toBe('[r](.claude/skills/rel/SKILL.md#rel)');
});

test('sections with one heading all move in a fit, unless a link depends on their order', () => {
  const text = ['a', 'b', 'c'].map((mark) => `## Rel\n\n${mark} ${LONG}\n\n`).join('');
  const box = sandbox({ 'CLAUDE.md': `# Shop\n\n${text}` });
  const { steps } = engineFor(box).preview({ id: 'fit', target: 1 }).fit;
  applyFix(box, 'claude-code', { id: 'fit', target: 1, with: steps.map(({ key }) => key) });
  expect(box.read('CLAUDE.md')).not.toContain('## Rel');
  expect(() => applyFix(sandbox({ 'CLAUDE.md': `[second](#rel-1)\n\n${text}` }), 'claude-code', split('Rel'))).toThrow(
    /used more than once/,
  );
});

test.each([
  ['a title', `# Guide\n\n## A\n${LONG}\n## B\n${LONG}\n`],
  ['a title after a comment and an import', `<!-- x -->\n@a.md\n\n# Guide\n\n## A\n${LONG}\n## B\n${LONG}\n`],
  ['an underlined title', `Guide\n=====\n\n## A\n${LONG}\n## B\n${LONG}\n`],
  ['a second-level title', `## Guide\n\n### A\n${LONG}\n### B\n${LONG}\n`],
  ['a title below a tool’s block', `# Tool\n\nShort.\n\n# Guide\n\n## A\n${LONG}\n## B\n${LONG}\n`],
])('%s is never offered, and the sections under it are the user’s choice', async (_, text) => {
  const box = sandbox({ 'CLAUDE.md': text.replaceAll(LONG, words(400)) });
  const report = await scan(box, 'claude-code', { preset: 'strict' });
  const [{ fixes }] = findingsOf(report, 'instructions-over-budget');
  expect(fixes.map(({ only, isUsersChoice }) => ({ only, isUsersChoice }))).toEqual([
    { only: ['CLAUDE.md#A'], isUsersChoice: true },
    { only: ['CLAUDE.md#B'], isUsersChoice: true },
  ]);
  expect(() => applyFix(box, 'claude-code', split('Guide'))).toThrow(/title is not a section/);
});

test.each(['Status: !`git status`', '!`git status`', '```!\nmake\n```'])(
  'what a skill would run is not copied into one: %j',
  (line) => {
    const box = sandbox({ 'CLAUDE.md': `# Shop\n\n## Ops\n${LONG}\n${line}\n` });
    expect(() => applyFix(box, 'claude-code', split('Ops'))).toThrow(
      /Line 5 of CLAUDE.md.* run .*Leave the section where it is/,
    );
    applyFix(box, 'claude-code', split('Ops', ['ops/**']));
    expect(box.read('.claude/rules/ops.md')).toContain(line);
  },
);

test.each([0o600, 0o640])('text from a file of mode %i lands in one that no more people can read', (mode) => {
  const box = sandbox({ 'CLAUDE.md': TEXT });
  fs.chmodSync(box.path('CLAUDE.md'), mode);
  applyFix(box, 'claude-code', split('Database'));
  const modeOf = (file) => fs.statSync(box.path(file)).mode & 0o777;
  expect({ old: modeOf('CLAUDE.md'), moved: modeOf('.claude/skills/database/SKILL.md') & 0o755 }).toEqual({
    old: mode,
    moved: mode,
  });
});

test.each([
  ['a line of prose', 'Read this first.\n\n## Project guide\n\n### Deploy\nLONG\n### History\nLONG\n'],
  ['a title', '# CLAUDE.md\n\n## Project guide\n\n### Deploy\nLONG\n### History\nLONG\n'],
  ['another wrapper', '# CLAUDE.md\n\n## Shop\n\n### Guide\n\n#### Deploy\nLONG\n#### History\nLONG\n## End\nBye.\n'],
])('a heading that wraps the file after %s gives way to its children', async (_, text) => {
  const box = sandbox({ 'CLAUDE.md': text.replaceAll('LONG', words(400)) });
  const [{ fixes }] = findingsOf(await scan(box, 'claude-code', { preset: 'strict' }), 'instructions-over-budget');
  const { steps } = engineFor(box).preview({ id: 'fit', target: 1 }).fit;
  expect({ offered: fixes.flatMap(({ only }) => only).sort(), listed: steps.map(({ key }) => key).sort() }).toEqual({
    offered: ['CLAUDE.md#Deploy', 'CLAUDE.md#History'],
    listed: ['split-instructions:CLAUDE.md#Deploy', 'split-instructions:CLAUDE.md#History'],
  });
});

const MACROS = `# Shop\n\n## Ops\n${words(400)}\nNever commit \`println!\` or \`dbg!\`.\n`;

test('inline code that ends in an exclamation mark moves unchanged, with a warning about a host that is not in use', () => {
  const box = sandbox({ 'CLAUDE.md': MACROS });
  const { notes } = applyFix(box, 'claude-code', split('Ops'));
  expect(box.read('.claude/skills/ops/SKILL.md')).toContain('Never commit `println!` or `dbg!`.');
  expect(notes).toContainEqual({
    kind: 'warning',
    text: expect.stringMatching(/Line 5 of CLAUDE.md.*opencode would run/),
  });
});

test('it stays where a host in use would run it, and Fit says so', () => {
  const engine = engineFor(sandbox({ 'AGENTS.md': MACROS, 'opencode.json': {} }), { host: 'opencode' });
  expect(() => engine.preview(split('Ops'))).toThrow(/Line 5 of AGENTS.md.*opencode would run/);
  const { fit, notes } = engine.preview({ id: 'fit', target: 1 });
  expect(fit.steps).toEqual([]);
  expect(notes).toContainEqual({
    kind: 'info',
    text: expect.stringMatching(/“Ops”.* is not listed\. Line 5.*opencode/),
  });
});

test('a plain command stays even where no host in use would run it', () => {
  const box = sandbox({ 'GEMINI.md': `# Shop\n\n## Ops\n${LONG}\nStatus: !\`git status\`\n` });
  expect(() => applyFix(box, 'gemini-cli', split('Ops'))).toThrow(/Line 5 of GEMINI.md.*may run/);
});

test.each([
  ['发布流程', '', 'fabu-liucheng'],
  ['API 设计规范（必读）', '', 'api-sheji-guifan-bidu'],
  ['测试策略', '', 'ceshi-celue'],
  ['發佈、部署', '', 'fabu-bushu'],
  ['Déploiement et sécurité', '', 'deploiement-et-securite'],
  ['Größe prüfen', '', 'grosse-prufen'],
  ['Quy trình đóng gói', '', 'quy-trinh-dong-goi'],
  ['Выпуск в npm', '', 'npm'],
  ['2. Выпуск', 'Ключ `Zq81x0`. Запустите `npm run release`.', 'npm-run-release'],
  ['公開手順', 'まず読む。\n### Docker', 'docker'],
  ['배포', '', 'instructions'],
])('the section “%s” becomes a skill with a name that every host accepts', (heading, text, name) => {
  const box = sandbox({ 'CLAUDE.md': `# Shop\n\n## ${heading}\n${text}\n${words(400)}\n` });
  applyFix(box, 'claude-code', split(`CLAUDE.md#${heading}`));
  expect(box.read(`.claude/skills/${name}/SKILL.md`)).toContain(
    `name: ${name}\ndescription: "The project’s own instructions on ${heading}`,
  );
});
