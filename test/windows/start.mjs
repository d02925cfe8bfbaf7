// node start.mjs <file>: runs the program that the file names, and replaces the file with what came of it.
// Node under Wine cannot use a pipe of Linux, so this gives the program the pipes and the environment of Windows.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

const file = process.argv[2];
const { command, args, env, ...options } = JSON.parse(fs.readFileSync(file, 'utf8'));
const { status, stdout, stderr, error } = spawnSync(command, args, {
  ...options,
  env: { ...process.env, ...env },
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
});
fs.writeFileSync(file, JSON.stringify({ code: status, stdout, stderr: error?.message ?? stderr }));
