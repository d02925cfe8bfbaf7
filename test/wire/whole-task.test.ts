// One task on a typical set-up, before and after the fixes. test/wire/README.md describes it.
import { expect, test } from 'vitest';
import { sandbox } from '../support/engine';
import { writePreset } from '../support/presets.mjs';
import { hasCorpus } from '../support/shared.mjs';
import { isolated } from './rig/isolate.mjs';
import { textsOf } from './rig/request-size.mjs';
import { cliOptionsOf } from './rig/setups.mjs';
import { sent, total, withGraph } from './tasks.mjs';

const PROMPT =
  'The tests fail. Mend them, add a GitHub Actions workflow that runs them, and note the fix for Supplier 17.';
const SKILL = 'github-actions-templates';
const PROJECT = {
  'price.mjs': 'export function price(quantity) {\n  return quantity > 298 ? quantity * 8 : quantity * 9;\n}\n',
  'price.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { price } from './price.mjs';

for (let quantity = 1; quantity <= 300; quantity++)
  test('an order of ' + quantity + ' parts costs nine for each', () => assert.equal(price(quantity), quantity * 9));
`,
};
const NOTE = { observations: [{ entityName: 'Supplier 17', contents: ['Prices were mended'] }] };

/** Each host's tools for the steps. */
const HOSTS = {
  opencode: {
    read: (filePath) => ({ tool: 'read', args: { filePath } }),
    skill: { tool: 'skill', args: { name: SKILL } },
    edit: (filePath, oldString, newString) => ({ tool: 'edit', args: { filePath, oldString, newString } }),
    write: (filePath, content) => ({ tool: 'write', args: { filePath, content } }),
    shell: 'bash',
    prefix: (server) => `${server}_`,
    fixes: ['pointers --hints', 'to-gateway --probe', 'shape-results'],
  },
  // It defers servers' tools by itself, so a gateway is of no use.
  claude: {
    read: (file) => ({ tool: 'Read', args: { file_path: file } }),
    skill: { tool: 'Skill', args: { skill: SKILL } },
    edit: (file, before, after) => ({ tool: 'Edit', args: { file_path: file, old_string: before, new_string: after } }),
    write: (file, content) => ({ tool: 'Write', args: { file_path: file, content } }),
    shell: 'Bash',
    prefix: (server) => `mcp__${server}__`,
    lookUp: [{ tool: 'ToolSearch', args: { query: 'select:mcp__graph__add_observations' } }],
    args: ['--allowedTools', 'Bash,Edit,Write,mcp__graph'],
    fixes: ['pointers --hints', 'shape-results'],
  },
};

function scriptOf({ read, skill, edit, write, shell, prefix, lookUp = [], fixes }, isFixed) {
  const runTests = {
    tool: shell,
    args: { command: 'node --test --test-reporter=spec price.test.mjs', description: 'Test' },
  };
  const direct = [...lookUp, { tool: `${prefix('graph')}add_observations`, args: NOTE }];
  const gateway = (tool, args) => ({ tool: prefix('gateway') + tool, args });
  const behindGateway = [
    gateway('search', { query: 'add observations' }),
    gateway('describe', { tool: 'graph.add_observations' }),
    gateway('call', { tool: 'graph.add_observations', arguments: NOTE }),
  ];
  return [
    runTests,
    read('/mnt/ws/price.mjs'),
    edit('/mnt/ws/price.mjs', 'quantity > 298 ? quantity * 8 : ', ''),
    runTests,
    isFixed ? { when: `- ${SKILL}: ([\\w./-]+)`, ...read('$1') } : skill,
    write('/mnt/ws/.github/workflows/test.yml', 'on: push\n'),
    ...(isFixed && fixes.some((fix) => fix.startsWith('to-gateway')) ? behindGateway : direct),
  ];
}

async function compare(setup) {
  const { fixes, args } = HOSTS[setup];
  const workspace = () =>
    withGraph(writePreset(sandbox(PROJECT), 'typical')).write({
      '~/.claude/settings.json': { enableAllProjectMcpServers: true },
    });
  const session = (isFixed) => ({ setup, args, prompt: PROMPT, script: scriptOf(HOSTS[setup], isFixed) });
  const applied = fixes.map((fix) => ({
    cli: ['fix', '--apply', ...fix.split(' '), '--write', ...cliOptionsOf(setup)],
  }));
  const [before] = await isolated(workspace(), [session(false)]);
  const after = (await isolated(workspace(), [...applied, session(true)])).at(-1);
  console.log(
    `${setup}: ${total(before)} in ${sent(before).length} requests, then ${total(after)} in ${sent(after).length}`,
  );
  for (const run of [before, after]) {
    const text = textsOf(sent(run).at(-1)).join('\n');
    expect(text).toMatch(/✖ an order of 299 parts[^]*pass 300[^]*# GitHub Actions Templates[^]*addedObservations/);
  }
  return total(after) / total(before);
}

test.skipIf(!hasCorpus)('in opencode the task takes at least 51% less input, lookups included', async () => {
  expect(await compare('opencode')).toBeLessThanOrEqual(0.49);
});

test.skipIf(!hasCorpus)('in Claude Code, which defers tools by itself, it takes less', async () => {
  expect(await compare('claude')).toBeLessThan(1);
});
