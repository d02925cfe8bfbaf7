import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { corpusSkillFiles } from '../test/support/shared.mjs';
import { race, verdict } from './measure.mjs';

const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const peer = fileURLToPath(new URL('peer.mjs', import.meta.url));

export function counting() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'context-budget-bench-'));
  const letters = path.join(scratch, 'letters.txt');
  fs.writeFileSync(letters, 'a'.repeat(100_000));
  compare('corpus skills', corpusSkillFiles(), 1.3);
  compare('100,000 repeated letters', [letters], 1);
  fs.rmSync(scratch, { recursive: true });
}

function compare(job, files, target) {
  const [ours, ...peers] = race({ 'context-budget': [cli, 'count', '--json', ...files], 'gpt-tokenizer': [peer, 'gpt-tokenizer', ...files] });
  const totalOf = ({ output }) => JSON.parse(output).total;
  const ratio = Math.min(...peers.map(({ ms }) => ms)) / ours.ms;
  const times = [ours, ...peers].map(({ name, ms }) => `${name} ${Math.round(ms)} ms`).join(', ');
  verdict(ratio >= target && peers.every((other) => totalOf(other) === totalOf(ours)), `${job}, ${totalOf(ours)} tokens: ${times}; ${ratio.toFixed(2)}× (target ${target}×, same count)`);
}
