// The scripts that we hand to a host or an agent, run by the very commands that we wrote.
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { LAYOUTS } from '../support/changed-workspace';
import { resultEvent } from '../support/hooks.mjs';
import { skill, tools } from '../support/sandbox.mjs';
import { words } from '../support/transcripts.mjs';
import { SHELLS, WindowsBox } from './windows-box';

const PROMPT = 'Please bake a sourdough loaf with rye flour';
const LOG = Array.from({ length: 900 }, (_, index) => `Step ${index}: compiled the module number ${index}`).join(
  '\r\n',
);

async function withPointer(host, folder = LAYOUTS[host].folder, ...flags) {
  const box = new WindowsBox({
    [`${folder}/skills/bake/SKILL.md`]: skill('bake', `Bake a sourdough loaf with rye flour. ${words(60)}`),
    [`${folder}/skills/brew/SKILL.md`]: skill('brew', `Brew a pot of green tea. ${words(60)}`),
    [`${folder}/skills/sweep/SKILL.md`]: skill('sweep', `Sweep the yard. ${words(60)}`),
    'docs/plan.md': 'A plan.\n',
  });
  box.write({ '~/.codex/config.toml': `[projects.${JSON.stringify(box.seen.root)}]\ntrust_level = "trusted"\n` });
  await write(box, host, 'pointers', ...flags);
  return box;
}

function write(box, host, id, ...flags) {
  return box.cliJson('fix', '--host', host, '--apply', id, ...flags, '--write');
}

/** The text between backticks that starts with `node`, in the SKILL.md of the folder whose name matches. */
function commandsInSkill(box, folder, name) {
  const file = Object.keys(box.snapshot(folder)).find((one) => name.test(one) && one.endsWith('SKILL.md'));
  return box.read(file).match(/(?<=`)node [^`]+/g);
}

describe('a hook', () => {
  /** For each host: the shells that it runs hooks with on Windows, and where each audience's command is. */
  const HOSTS = {
    'claude-code': {
      shells: ['bash', 'Windows PowerShell'],
      files: { '--share': '.claude/settings.json', '--scope=user': '~/.claude/settings.json' },
    },
    copilot: {
      shells: ['PowerShell'],
      files: { '--share': '.github/copilot/settings.json', '--scope=user': '~/.copilot/settings.json' },
    },
    codex: {
      shells: ['Windows PowerShell', 'cmd.exe'],
      files: { '--share': '.codex/hooks.json', '--scope=user': '~/.codex/hooks.json' },
    },
    'gemini-cli': {
      shells: ['Windows PowerShell'],
      files: { '--share': '.gemini/settings.json', '--scope=user': '~/.gemini/settings.json' },
    },
  };
  const casesFor = (hosts) => hosts.flatMap((host) => Object.keys(HOSTS[host].files).map((flag) => [host, flag]));

  /** What the installed command prints in each of the host's shells. */
  async function answersTo(box, host, flag, event) {
    const { shells, files } = HOSTS[host];
    const [[item]] = Object.values(box.json(files[flag]).hooks);
    const command = item.powershell ?? item.hooks[0].command;
    const env = { CLAUDECODE: '1', CLAUDE_PROJECT_DIR: box.seen.root };
    const answers = [];
    for (const shell of shells) {
      const session = { session_id: shell, sessionId: shell, transcript_path: 'log.jsonl', cwd: box.seen.root };
      const input = JSON.stringify({ ...session, ...event });
      const { code, stdout, stderr } = await box.paste(shell, command, { input, env });
      expect({ shell, code, stderr }).toEqual({ shell, code: 0, stderr: '' });
      const answer = JSON.parse(stdout);
      answers.push(answer.hookSpecificOutput ?? answer);
    }
    return answers;
  }

  test.each(casesFor(Object.keys(HOSTS)))('of %s names a hidden skill, with %s', async (host, flag) => {
    const box = await withPointer(host);
    await write(box, host, 'skill-hints', flag);
    for (const { additionalContext } of await answersTo(box, host, flag, { prompt: PROMPT })) {
      const [, file] = /- bake: (.+)/.exec(additionalContext);
      expect(file).not.toContain('\\');
      expect(box.read(file)).toContain('Steps for bake.');
    }
  });

  test.each(casesFor(['claude-code', 'copilot']))(
    'of %s shortens a result and keeps it, with %s',
    async (host, flag) => {
      const box = new WindowsBox();
      await write(box, host, 'shape-results', flag);
      const call = { command: 'npm run build' };
      const event = {
        ...resultEvent(call, LOG),
        toolName: 'powershell',
        toolArgs: call,
        toolResult: { textResultForLlm: LOG },
      };
      for (const { updatedToolOutput, modifiedResult } of await answersTo(box, host, flag, event)) {
        const text = updatedToolOutput?.stdout ?? modifiedResult.textResultForLlm;
        expect(text.length).toBeLessThan(LOG.length / 2);
        expect(text).toContain('Step 899: compiled');
        const [, file] = /search (.+) or read/.exec(text);
        expect(file).not.toContain('\\');
        const { stdout } = await box.run('node', ['-p', 'fs.readFileSync(process.argv[1], "utf8")', file]);
        expect(stdout).toContain('Step 450: compiled');
      }
    },
  );

  test('of opencode answers through its plugin', async () => {
    const box = await withPointer('opencode');
    for (const id of ['skill-hints', 'shape-results']) await write(box, 'opencode', id, '--share');
    const pluginOf = (id) =>
      pathToFileURL(box.windowsPath(`.opencode/plugins/context-budget-${id}.js`), { windows: true });
    box.write({
      '.opencode/package.json': { type: 'module' },
      '../opencode.mjs': `
        const load = async (url) => (await import(url)).ContextBudget({ directory: process.cwd() });
        const message = { parts: [{ id: 'a', type: 'text', text: ${JSON.stringify(PROMPT)} }] };
        await (await load(process.argv[2]))['chat.message']({ sessionID: 'one' }, message);
        const result = { output: ${JSON.stringify(LOG)} };
        await (await load(process.argv[3]))['tool.execute.after']({ tool: 'bash', args: { command: 'make' } }, result);
        console.log(JSON.stringify({ hint: message.parts.at(-1).text, output: result.output }));`,
    });
    const { stdout } = await box.run('node', ['../opencode.mjs', pluginOf('skill-hints'), pluginOf('shape-results')]);
    expect(JSON.parse(stdout)).toEqual({
      hint: expect.stringContaining('- bake: '),
      output: expect.stringContaining('[Shortened from'),
    });
  });
});

test.each([
  ['a project', '.claude', []],
  ['the user', '~/.claude', ['--scope', 'user']],
])('the pointer of %s finds a skill in every shell', async (_, folder, flags) => {
  const box = await withPointer('claude-code', folder, ...flags);
  const [command] = commandsInSkill(box, folder, /skills\/(?!bake|brew|sweep)/);
  for (const shell of SHELLS) {
    const { stdout, stderr } = await box.paste(shell, command.replace('the task in a few words', 'green tea'));
    expect({ shell, stderr }).toEqual({ shell, stderr: '' });
    expect(stdout).toMatch(/^[^\\]*\.claude\/skills\/brew\/SKILL\.md: Brew/);
  }
});

test('the commands of a generated skill reach its `.cmd` server', async () => {
  const box = new WindowsBox();
  box.write({ '.mcp.json': { mcpServers: { depot: box.server({ tools: tools(14, 'depot') }) } } });
  await write(box, 'claude-code', 'to-skill', '--only', 'depot', '--probe');
  const [list, , , call] = commandsInSkill(box, '.claude', /depot/);
  expect((await box.paste('cmd.exe', list.replace('WORDS', 'job 3'))).stdout).toContain('depot_3');
  const quoted = call.replace("TOOL 'JSON'", `depot_3 '{"target":"a b"}'`);
  expect((await box.paste('PowerShell', quoted)).stdout).toContain('called depot_3');
  // The skill gives this form for the shells that take quotes away.
  const piped = call.replace("TOOL 'JSON'", 'depot_3 -');
  expect((await box.paste('cmd.exe', piped, { input: '{"target":"a b"}\r\n' })).stdout).toContain('called depot_3');
});
