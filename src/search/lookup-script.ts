// The entry point of `lookup.cjs`, which is copied beside each pointer's index and runs without the extension.
import { ownFolders } from '../files/own-folders';
import { agentPath } from './agent-path';
import { clipToBytes } from './clip';
import { HiddenSkills } from './hidden-skills';
import { searchIn } from './rank';
import type { IndexEntry } from './skill-index';
import { termsOfTask } from './task';

const MATCHES = 5;
/** Five lines of this many bytes stay under 500 tokens in English and in Chinese. */
const LINE_BYTES = 250;

const task = process.argv.slice(2).join(' ');
if (task.trim() === '') {
  console.error('Usage: node lookup.cjs "the task in a few words"');
  process.exit(2);
}
const skills = new HiddenSkills(__dirname, ownFolders().cache);
const search = searchIn(skills.wholeIndex([...termsOfTask(task).keys()]));
const matches = search(task, MATCHES).flatMap((index) => skills.current(index) ?? []);
console.log(matches.map(lineFor).join('\n') || 'No skill matches. Try other words, or go on without one.');

function lineFor({ file, description }: IndexEntry): string {
  const start = `${agentPath(process.cwd(), file)}: `;
  return (start + clipToBytes(description, LINE_BYTES - Buffer.byteLength(start))).replace(/\p{Cc}/gu, ' ');
}
