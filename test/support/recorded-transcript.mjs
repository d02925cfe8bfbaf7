// A conversation that the real Claude Code logged, as scripts/record-transcript.mjs recorded it.
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot } from './sandbox.mjs';
import { claudeFile, words } from './transcripts.mjs';

export const RECORDED = path.join(projectRoot, 'test/fixtures/transcripts/claude-code');

export function standInFor(tokens) {
  return `<${tokens} tokens>`;
}

/** Puts it among the workspace's conversations, with filler for each stand-in. Gives its id and its true usage. */
export function writeRecordedConversation(box) {
  const log = path.join(RECORDED, 'log');
  const files = fs.readdirSync(log, { recursive: true }).filter((file) => /\.jsonl?$/.test(file));
  for (const file of files) {
    const text = fs.readFileSync(path.join(log, file), 'utf8');
    const target = `${path.posix.dirname(claudeFile(box, 'any'))}/${file}`;
    box.write({ [target]: text.replace(/<(\d+) tokens>/g, (_, tokens) => words(Number(tokens))) });
  }
  const id = path.basename(
    files.find((file) => path.dirname(file) === '.'),
    '.jsonl',
  );
  return { id, ...JSON.parse(fs.readFileSync(path.join(RECORDED, 'usage.json'), 'utf8')) };
}
