// Lets `npm start` and `npm test` work on a fresh clone: installs the locked packages unless they are already there.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

const root = new URL('..', import.meta.url);
const modified = (file) => fs.statSync(new URL(file, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: root, stdio: ['ignore', 2, 2] });
}
