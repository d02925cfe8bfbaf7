import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { added, engineFor, sandbox } from '../../support/engine';
import { projectRoot } from '../../support/sandbox.mjs';

function example() {
  const box = sandbox();
  fs.cpSync(path.join(projectRoot, 'examples/web-shop'), box.root, { recursive: true });
  box.env.npm_config_offline = 'true';
  return box.link('../node_modules', path.join(projectRoot, 'node_modules'));
}

test('the example is over its budget, measured or not, and safe fixes bring it back', async () => {
  const box = example();
  const unmeasured = await box.cliJson('scan');
  expect(added(unmeasured)).toBeGreaterThan(unmeasured.budget);
  const { budget, findings, plugins } = await box.cliJson('scan', '--probe');
  expect(findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['over-budget', 'duplicate-server', 'repeated-instructions']),
  );
  expect(plugins).toMatchObject([{ name: 'marketing', state: 'installed' }]);
  const { stdout } = await box.cli('fix', '--to', String(budget), '--write');
  expect(stdout.split('\n')[0]).toMatch(/ safe$/);
  expect(added(await box.cliJson('scan'))).toBeLessThanOrEqual(budget);
});

test('every figure in the comparison of hosts is the sum of its rows', () => {
  const { hosts, ceiling, ceilingRows } = engineFor(example()).compareHosts();
  const total = (rows) => rows.reduce((sum, { tokens }) => sum + tokens, 0);
  for (const { id, added: tokens, rows, baseline, ownRows } of hosts) {
    expect(total(rows), id).toBe(tokens);
    expect(total(ownRows), id).toBe(baseline ?? 0);
  }
  expect(ceilingRows.map(({ label }) => label)).toEqual(expect.arrayContaining(['CLAUDE.md', 'marketing']));
  expect(ceiling).toBeGreaterThan(hosts.find(({ id }) => id === 'claude-code').added);
});
