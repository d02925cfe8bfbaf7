import { expect, onTestFinished, test } from 'vitest';
import { NOTHING_OBSERVED } from '../../../src/budget/observed';
import { openWorkspace } from '../../../src/engine/workspace/open-workspace';
import { Disk } from '../../../src/files/disk';
import { Overlay } from '../../../src/files/overlay';
import { KINDS } from '../../../src/hosts/kinds';
import { HOSTS } from '../../../src/hosts/registry';
import { RULES } from '../../../src/rules';
import { Findings } from '../../../src/rules/findings';
import { engineFor } from '../../support/engine';
import { CATALOGS, goldenSandbox, measuredSandbox } from '../../support/golden-workspace.mjs';
import { dist, skill } from '../../support/sandbox.mjs';

const SKILL = '.agents/skills/bake/SKILL.md';

/** One for each kind, and for settings. */
const EDITS = {
  [SKILL]: () => skill('brew', 'Goes on. '.repeat(300)),
  '.claude/commands/ship.md': () => '---\ndescription: [\n',
  'CLAUDE.md': () => 'Be brief.\n',
  'AGENTS.md': (text) => text + text,
  'GEMINI.md': () => '',
  '.claude/agents/audit.md': (text) => `${text}Report only the answer, and use mcp__yard__yard_1.\n`,
  '.mcp.json': (text) => text.replace('"again"', '"yard"'),
  '.codex/config.toml': (text) => `${text}enabled = false\n`,
  '.claude/settings.json': () => '{"permissions": {"deny": ["mcp__depot"]}, "skillOverrides": {"long": "off"}}',
};

test.each(HOSTS.map(({ id }) => id))(
  'on %s, findings that outlast an edit are those of a fresh start',
  async (host) => {
    const box = measuredSandbox();
    onTestFinished(() => box.remove());
    const typing = engineFor(box, { host });
    await typing.report();
    for (const [file, edit] of Object.entries(EDITS)) {
      const text = edit(box.read(file));
      // A file that no host in use reads cannot change a finding.
      if (!typing.setBuffer(box.path(file), text)) continue;
      const fresh = engineFor(box, { host });
      fresh.setBuffer(box.path(file), text);
      expect(await typing.report(), file).toEqual(await fresh.report());
      typing.setBuffer(box.path(file), null);
    }
  },
);

function opened() {
  const box = goldenSandbox();
  onTestFinished(() => box.remove());
  const machine = { home: box.home, env: box.env, platform: 'linux', assetFolder: dist };
  const catalogs = ({ command }) => CATALOGS[command.replace('-server', '')];
  const knowledge = { catalogs, observedIn: () => NOTHING_OBSERVED };
  const workspace = openWorkspace(new Disk(), machine, { roots: [box.root], host: 'claude-code' }, knowledge);
  return { box, workspace, policy: { preset: 'default', budget: 3000, rules: {} } };
}

test('an edit to a skill runs no rule that reads only other kinds', () => {
  const { box, workspace, policy } = opened();
  const before = new Findings(workspace, policy).unpriced();
  const edited = new Overlay(workspace.files).apply([{ file: box.path(SKILL), after: skill('bake', 'Bakes.') }]);
  const after = new Findings(workspace.over(edited), policy).unpriced();
  const isKept = (rule) => before.includes(after.find((finding) => finding.rule === rule));
  expect(['overlapping-servers', 'no-report-contract', 'skill-listing', 'over-budget'].filter(isKept)).toEqual([
    'overlapping-servers',
    'no-report-contract',
  ]);
});

/** The kinds behind each part of a scan that takes no kind as its argument. Any other part may depend on all. */
const KINDS_BEHIND = {
  session: [],
  model: [],
  tokenizer: [],
  skills: ['skill'],
  servers: ['server'],
  defersTools: ['server'],
  piecesFor: ['server'],
  checkpoint: [],
};

/** The same scan, which adds to `asked` each kind that it is asked about. */
function watched(scan, asked) {
  return new Proxy(scan, {
    get(_, part) {
      const takesKind = part === 'entries' || part === 'cost';
      if (!takesKind) for (const kind of KINDS_BEHIND[part] ?? KINDS) asked.add(kind);
      if (typeof scan[part] !== 'function') return scan[part];
      return (argument) => {
        if (takesKind) asked.add(argument);
        return scan[part](argument);
      };
    },
  });
}

// A rule that asks for more is right in the CLI, which runs it once, and goes stale in the editor.
test('no rule asks a scan about a kind that is not in its reads', () => {
  const { workspace } = opened();
  const settings = { preset: 'strict', budget: 0, threshold: 1, ignores: () => false };
  const undeclared = RULES.filter(({ reads }) => reads !== 'any file').flatMap((rule) => {
    const asked = new Set();
    rule.find(watched(workspace.scan(workspace.selected), asked), settings);
    return [...asked].filter((kind) => !rule.reads.includes(kind)).map((kind) => `${rule.id}: ${kind}`);
  });
  expect(undeclared).toEqual([]);
});

test('a finding is marked without pricing offers that the mark does not depend on', () => {
  const { workspace, policy } = opened();
  let drafts = 0;
  function scan(session, draft) {
    if (draft) drafts++;
    return workspace.scan(session, draft);
  }
  // Which of two equal servers to keep depends on trying to remove each.
  const findings = new Findings(
    { ...workspace, scan },
    { ...policy, rules: { 'duplicate-server': { severity: 'off' } } },
  );
  const overlap = findings.unpriced().find(({ rule }) => rule === 'overlapping-servers');
  expect({ mark: findings.markOf(overlap), drafts }).toEqual({ mark: overlap.severity, drafts: 0 });
  expect(findings.price([overlap])[0].fixes.map(({ id }) => id)).toEqual(['remove-server', 'remove-server']);
});

test('a scan of a draft does not follow later writes to it', () => {
  const { box, workspace } = opened();
  const draft = new Overlay(workspace.files).apply([{ file: box.path(SKILL), after: skill('bake', 'First.') }]);
  const first = workspace.scan(workspace.selected, draft);
  draft.write(box.path(SKILL), skill('bake', 'Second.'));
  const described = ({ skills }) => skills.find(({ name }) => name === 'bake').description;
  expect([first, workspace.scan(workspace.selected, draft)].map(described)).toEqual(['First.', 'Second.']);
});
