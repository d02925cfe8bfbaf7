import { expect, test } from 'vitest';
import { LAYOUTS } from '../support/changed-workspace';
import { tools } from '../support/sandbox.mjs';
import { checkedOut, expectPortableFiles, windowsPathsIn } from './portable-paths';
import { WindowsBox } from './windows-box';

test.each(Object.keys(LAYOUTS))('%s: reports, a snapshot and a fit hold only portable paths', async (host) => {
  const box = checkedOut(host);
  const session = ['--host', host, '--tool-search', 'off'];
  const before = box.snapshot();
  expectPortableFiles(await box.cliJson('scan', '--probe', ...session));
  expectPortableFiles(await box.cliJson('resolve', 'bake', ...session));
  expectPortableFiles(await box.cliJson('fix', '--to', '0', '--allow-loss', '--write', ...session));
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
  await box.cliJson('undo', ...session);
  expect(box.snapshot()).toEqual(before);
  expectPortableFiles(await box.cliJson('snapshot', ...session));
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
});

test('a server that is named by its path in the workspace moves without that path', async () => {
  const box = new WindowsBox();
  const { command } = box.server({ tools: tools(14, 'depot') });
  box.write({
    'bin/depot.cmd': `@${command}\r\n`,
    '.mcp.json': { mcpServers: { depot: { command: box.windowsPath('bin/depot.cmd') } } },
  });
  const before = box.snapshot();
  await box.cliJson(
    'fix',
    '--host',
    'claude-code',
    '--tool-search',
    'off',
    '--apply',
    'to-skill',
    '--only',
    'depot',
    '--probe',
    '--write',
  );
  expect(windowsPathsIn(box.snapshot(), before)).toEqual([]);
  expect((await box.cli('tools', 'call', 'depot_1')).stdout).toContain('called depot_1');
  await box.cliJson('revert', 'to-skill-depot', '--write', '--host', 'claude-code');
  expect(box.snapshot()).toEqual(before);
});
