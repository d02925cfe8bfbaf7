import { describe, expect, test } from 'vitest';
import { entriesIn, LAYOUTS, makeChangeable } from '../support/changed-workspace';
import { tools } from '../support/sandbox.mjs';
import { WindowsBox } from './windows-box';

const CLAUDE = ['--host', 'claude-code'];

async function probe(box, entry, ...flags) {
  box.write({ '.mcp.json': { mcpServers: { depot: entry } } });
  const { servers } = await box.cliJson('scan', '--probe', ...CLAUDE, ...flags);
  return servers[0];
}

describe('scan --probe', () => {
  test.each(
    Object.entries({
      'its file’s name': (box, file) => ({ command: file }),
      'its bare name': (box, file) => ({ command: file.replace('.cmd', '') }),
      'its whole path': (box, file) => ({ command: box.windowsPath(`../my tools/${file}`) }),
      'a relative path': (box, file) => ({ command: `../my tools/${file}` }),
      'cmd /c': (box, file) => ({ command: 'cmd', args: ['/c', file] }),
    }),
  )('measures a `.cmd` server by %s, and leaves no process', async (_, entryFor) => {
    const box = new WindowsBox();
    const { command } = box.server({ tools: tools(3) });
    expect(await probe(box, entryFor(box, command))).toMatchObject({ tools: 3 });
    expect(box.serverLog()).toEqual([expect.stringMatching(/^start/)]);
    await expect.poll(() => box.runningServers()).toEqual([]);
  });

  test('measures a server through the real npx', async () => {
    const box = new WindowsBox();
    const { command } = box.server({ tools: tools(3) });
    box.write({
      'package.json': {},
      'node_modules/.bin/depot': '',
      'node_modules/.bin/depot.cmd': `@${command}\r\n`,
    });
    expect(await probe(box, { command: 'npx', args: ['--offline', 'depot'] })).toMatchObject({ tools: 3 });
    await expect.poll(() => box.runningServers()).toEqual([]);
  });

  test('ends a server that never answers', async () => {
    const box = new WindowsBox();
    const probed = probe(box, box.server({ fault: 'hang' }), '--timeout', '5');
    await expect.poll(() => box.runningServers()).not.toEqual([]);
    expect(await probed).toMatchObject({ state: 'failed' });
    await expect.poll(() => box.runningServers()).toEqual([]);
  });

  test('says that a command is missing, and why a server stopped', async () => {
    const box = new WindowsBox();
    // Wine's cmd.exe exits with 9009 here. platforms.test.ts has the exit code of Windows, which is 1.
    expect((await probe(box, { command: 'not-installed' })).reason).toContain('not-installed');
    expect((await probe(box, box.server({ fault: 'crash' }))).reason).toContain('Error: rejected');
  });

  test('ends a program that outlives its input', async () => {
    const box = new WindowsBox();
    const args = ['-e', 'setInterval(() => {}, 1000)', box.windowsPath('../my tools/stubborn')];
    const probed = probe(box, { command: 'node', args }, '--timeout', '3');
    await expect.poll(() => box.runningServers()).not.toEqual([]);
    expect(await probed).toMatchObject({ state: 'failed' });
    await expect.poll(() => box.runningServers()).toEqual([]);
  });

  test('takes a path with backslashes and spaces in --server', async () => {
    const box = new WindowsBox();
    const { command } = box.server({ tools: tools(3) });
    const { code, stdout, stderr } = await box.cli(
      'scan',
      '--server',
      `"${box.windowsPath(`../my tools/${command}`)}"`,
    );
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain('tool_2');
  });
});

describe('the gateway', () => {
  const CALLS = [
    { name: 'search', arguments: { query: 'yard job number 3' } },
    { name: 'call', arguments: { tool: 'yard.yard_3' } },
  ];

  /** The entry with the variables and the names of keys that its host knows. */
  function launchOf(box, { command, args = [], env, environment }) {
    const filled = [command, ...args].flat().map((word) => word.replace('${workspaceFolder}', box.seen.root));
    return { command: filled[0], args: filled.slice(1), env: env ?? environment };
  }

  test.each(
    [...Object.keys(LAYOUTS).map((host) => [host]), ['claude-code', '--installed-cli']].map((words) => [
      words.join(' '),
      words,
    ]),
  )('starts as its entry says, and calls a `.cmd` server: %s', async (_, [host, ...flags]) => {
    const box = new WindowsBox();
    makeChangeable(box, host, box.seen);
    const fix = ['--apply', 'to-gateway', '--only', 'yard', '--probe-only', 'yard', '--write'];
    await box.cliJson('fix', '--host', host, '--tool-search', 'off', ...fix, ...flags);
    // Gemini CLI reads a project's settings only in the folder where it starts.
    const cwd = host === 'gemini-cli' ? '.' : 'docs';
    const { answers } = await box.callThrough(launchOf(box, entriesIn(box, host).gateway), CALLS, { cwd });
    expect(answers).toEqual([expect.stringContaining('yard_3'), expect.stringContaining('called yard_3')]);
    await expect.poll(() => box.runningServers()).toEqual([]);
  });

  test('hands arguments and variables to a `.cmd` server as they are written', async () => {
    const box = new WindowsBox();
    box.env.COLOUR = 'inherited';
    const args = ['two words', 'a&b', 'C:\\my data\\', '店'];
    const entry = box.server({ tools: [{ name: 'echo', description: '<{args}> <{env:COLOUR}>' }] }, ...args);
    box.write({ 'own.gateway.json': { version: 1, servers: { depot: { ...entry, env: { Colour: 'dark red' } } } } });
    const { stdout } = await box.cli('tools', 'describe', '--config', 'own.gateway.json', 'depot.echo');
    expect(stdout).toContain(`<${args.join(' ')}> <dark red>`);
  });
});
