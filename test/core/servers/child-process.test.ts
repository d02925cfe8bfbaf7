import fs from 'node:fs';
import { expect, test } from 'vitest';
import { environmentWith } from '../../../src/servers/child-process';
import { sandbox } from '../../support/engine';

test('only on Windows does a variable replace or remove one that is spelled in another case', () => {
  const inherited = { PATH: 'old', Token: 'secret' };
  const changes = { Path: 'new', TOKEN: null };
  expect(environmentWith(inherited, changes, 'win32')).toEqual({ Path: 'new' });
  expect(environmentWith(inherited, changes, 'linux')).toEqual({ ...inherited, Path: 'new' });
});

test('a workspace’s own `git` is not run where the current folder is searched first, as on Windows', async () => {
  const box = sandbox({
    '.mcp.json': { mcpServers: { depot: { command: 'depot' } } },
    git: '#!/bin/sh\n: > "$0.ran"\n',
  });
  fs.chmodSync(box.path('git'), 0o755);
  box.env.PATH = `.:${box.env.PATH}`;
  await box.cliJson('fix', '--host', 'claude-code', '--apply', 'remove-server', '--only', 'depot', '--write');
  expect(box.has('git.ran')).toBe(false);
});
