// One workspace for each host, on which every fix has something to do.
import { parseJsonc } from '../../src/formats/jsonc';
import { parseToml } from '../../src/formats/toml';
import { marketplace, plugin } from './claude-plugins.mjs';
import { engineFor, measured, sandbox } from './engine';
import { skill, tools } from './sandbox.mjs';
import { words } from './transcripts.mjs';

export const TOKEN = 'sk-4f9a8b7c6d5e4f3a2b1c9d8e';
export const EAGER = { toolSearch: false };
export const SERVERS = ['depot', 'yard', 'dock'];

const rules = (topic) =>
  Array.from({ length: 14 }, (_, index) => `- Rule ${index} of ${topic}: ${words(6)}.\n`).join('');
const SHARED = `## Style\n\n${rules('style')}`;
const GUIDE = `# Shop\n\nBe brief. See [releasing](#releasing).\n\n${SHARED}\n## Releasing\n\nRead [the plan](./docs/plan.md).\n\n${rules('releasing')}\n## Invoices\n\n${rules('invoices')}`;
const agent = (name) => `---\nname: ${name}\ndescription: ${words(150)}\n---\nReport in ten lines.\n`;

const json = (key, entries, isCommented) => {
  const members = Object.entries(entries).map(([name, entry]) => {
    const text = JSON.stringify(entry, null, 2).replaceAll('\n', '\n    ');
    const comment = (words) => (isCommented ? `// ${words} ${name}\n` : '');
    return `    ${comment('All about') && `${comment('All about')}    `}"${name}": ${text.replace('{\n', `{\n${comment('Inside') && `      ${comment('Inside')}`}`)}`;
  });
  return `{\n  "${key}": {\n${members.join(',\n')}\n  }\n}\n`;
};
const toml = (entries) =>
  Object.entries(entries)
    .map(
      ([name, { command, args, env }]) =>
        `# All about ${name}\n[mcp_servers.${name}]\ncommand = ${JSON.stringify(command)} # Inside ${name}\nargs = ${JSON.stringify(args)}\n\n[mcp_servers.${name}.env]\nAPI_TOKEN = "${env.API_TOKEN}"\n`,
    )
    .join('\n');
const asOpencode = (entries) =>
  Object.fromEntries(
    Object.entries(entries).map(([name, { command, args, env }]) => [
      name,
      { type: 'local', command: [command, ...args], environment: env },
    ]),
  );

export const LAYOUTS = {
  'claude-code': {
    config: '.mcp.json',
    key: 'mcpServers',
    guide: 'CLAUDE.md',
    folder: '.claude',
    rule: '.claude/rules/more.md',
  },
  copilot: {
    config: '.mcp.json',
    key: 'mcpServers',
    guide: 'AGENTS.md',
    folder: '.github',
    rule: '.github/instructions/more.instructions.md',
  },
  codex: { config: '.codex/config.toml', key: 'mcp_servers', guide: 'AGENTS.md', folder: '.agents' },
  'gemini-cli': {
    config: '.gemini/settings.json',
    key: 'mcpServers',
    guide: 'GEMINI.md',
    folder: '.gemini',
    isCommented: true,
  },
  opencode: { config: 'opencode.jsonc', key: 'mcp', guide: 'AGENTS.md', folder: '.opencode', isCommented: true },
  cursor: {
    config: '.cursor/mcp.json',
    key: 'mcpServers',
    guide: 'AGENTS.md',
    folder: '.cursor',
    rule: '.cursor/rules/more.mdc',
    isCommented: true,
  },
};

export async function changeable(host) {
  const box = makeChangeable(sandbox(), host);
  await measured(box, host, EAGER);
  return box;
}

/** `seen` has the workspace's folder and the home as the host spells them. */
export function makeChangeable(box, host, seen = box) {
  const { config, key, guide, folder, rule, isCommented } = LAYOUTS[host];
  box.write({
    'context-budget.json': { version: 1, hosts: [host] },
    [guide]: GUIDE,
    'docs/plan.md': 'A plan.\n',
  });
  const entries = Object.fromEntries(
    SERVERS.map((name) => [name, { ...box.server({ tools: tools(14, name) }), env: { API_TOKEN: `${TOKEN}${name}` } }]),
  );
  entries.again = entries.dock;
  box.write({
    [config]:
      host === 'codex' ? toml(entries) : json(key, host === 'opencode' ? asOpencode(entries) : entries, isCommented),
  });
  for (const name of ['bake', 'brew', 'sweep'])
    box.write({ [`${folder}/skills/${name}/SKILL.md`]: skill(name, words(90)) });
  for (const name of ['scout', 'critic']) box.write({ [`${folder}/agents/${name}.md`]: agent(name) });
  const frontmatter = host === 'cursor' ? '---\ndescription: More rules\nglobs:\nalwaysApply: true\n---\n' : '';
  if (rule)
    box.write({ [rule]: `${frontmatter}# More\n\n${SHARED}\n## Tests\n\n${rules('tests')}${rules('fixtures')}` });
  if (host === 'claude-code')
    box.write({
      ...marketplace(seen.home, [{ name: 'kit' }]),
      ...plugin('kit', { 'agents/fitter.md': agent('fitter') }),
    });
  if (host === 'codex')
    box.write({ '~/.codex/config.toml': `[projects.${JSON.stringify(seen.root)}]\ntrust_level = "trusted"\n` });
  return box;
}

export function open(box, host, settings = {}) {
  return engineFor(box, { host, ...EAGER, ...settings });
}

export function write(engine, request) {
  const preview = engine.preview(request);
  engine.apply(preview.token);
  return preview;
}

export function revert(engine, change, only) {
  return write(engine, { id: 'revert', change, only, scope: 'all' });
}

export function entriesIn(box, host) {
  const { config, key } = LAYOUTS[host];
  const parse = host === 'codex' ? parseToml : parseJsonc;
  return structuredClone(parse(box.read(config)).value[key]);
}
