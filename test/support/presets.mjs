// The workspaces whose real requests are recorded: real catalogs and real skills from the corpus, configured for every host.
import fs from 'node:fs';
import path from 'node:path';
import { corpus } from './shared.mjs';

const REPLAY = new URL('replay-server.mjs', import.meta.url);

export function presetNames() {
  return ['empty', 'typical', 'tools255', 'skills418', 'crowded'];
}

export function writePreset(box, name) {
  const skills = fs.readdirSync(path.join(corpus, 'skills')).sort();
  const servers = fs.readdirSync(path.join(corpus, 'catalogs')).map((file) => path.parse(file).name).filter((server) => !server.startsWith('playwright-'));
  const presets = {
    empty: {},
    typical: { servers: ['playwright', 'playwright-extension', 'github', 'filesystem', 'memory'], skills: skills.filter((_, index) => index % 20 === 0), hasInstructions: true },
    tools255: { servers },
    skills418: { skills },
    crowded: { servers, skills, hasInstructions: true },
  };
  return writeWorkspace(box, presets[name]);
}

function writeWorkspace(box, { servers = [], skills = [], hasInstructions }) {
  const skillText = (name) => fs.readFileSync(path.join(corpus, 'skills', name, 'SKILL.md'));
  box.write({ 'README.md': '# Example\n' });
  if (servers.length > 0) {
    for (const server of servers) box.write({ [`servers/${server}.json`]: fs.readFileSync(path.join(corpus, 'catalogs', `${server}.json`)) });
    const argsOf = (server) => ['servers/replay.mjs', `servers/${server}.json`];
    const map = (entryOf) => Object.fromEntries(servers.map((server) => [server, entryOf(argsOf(server))]));
    const portable = { mcpServers: map((args) => ({ command: 'node', args })) };
    box.write({
      'servers/replay.mjs': fs.readFileSync(REPLAY),
      '.mcp.json': portable,
      '.gemini/settings.json': portable,
      'opencode.json': { mcp: map((args) => ({ type: 'local', command: ['node', ...args], timeout: 60_000 })) },
      '.codex/config.toml': servers.map((server) => `[mcp_servers.${server}]\ncommand = "node"\nargs = ${JSON.stringify(argsOf(server))}\nstartup_timeout_sec = 60\nrequired = true\n`).join('\n'),
    });
  }
  for (const name of skills) box.write({ [`.agents/skills/${name}/SKILL.md`]: skillText(name) });
  if (skills.length > 0) box.link('.claude/skills', '../.agents/skills');
  if (hasInstructions) {
    const text = String(skillText('systematic-debugging')).replace(/^---[^]*?\n---\s*/, '');
    box.write({ 'AGENTS.md': text, 'CLAUDE.md': text, 'GEMINI.md': text });
  }
  return box;
}
