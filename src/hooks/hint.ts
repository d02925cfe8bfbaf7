// The hint that names the hidden skills which fit a prompt.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { agentPath } from '../search/agent-path';
import { readCached, writeCached } from '../search/cache-files';
import { HiddenSkills } from '../search/hidden-skills';
import { goodMatches, type PromptTerms, termsOfPrompt } from '../search/good-matches';
import { type IndexEntry, POINTER_NAME, RECORD_FILE } from '../search/skill-index';
import type { Prompt } from './dialect';
import { HINT_OPENING, MOST_HINT_TOKENS } from './marks';
import { projectFolders } from './project-folders';

const MOST_SKILLS = 3;
/** Hosts put a few words around a hook's text. */
const WRAPPER_TOKENS = 20;
/** Its number is the format's version. */
const GIVEN_FOLDER = 'hints-v1';

export function hintFor(prompt: Prompt, skillRoots: readonly string[], cacheFolder: string): string | undefined {
  const terms = termsOfPrompt(prompt.text);
  if (!terms) return undefined;
  const best = pointersFor(prompt.folder, skillRoots)
    .flatMap((folder) => matchesBehind(new HiddenSkills(folder, cacheFolder), terms))
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill)
    .filter((skill, index, all) => all.findIndex(({ name }) => name === skill.name) === index)
    .slice(0, MOST_SKILLS);
  const givenFolder = path.join(cacheFolder, GIVEN_FOLDER);
  const given = best[0] ? (readCached(givenFolder, prompt.conversation)?.split(' ').map(decodeURIComponent) ?? []) : [];
  // Once the best match is known, the next best are only noise.
  if (!best[0] || given.includes(best[0].name)) return undefined;

  let text = HINT_OPENING;
  for (const skill of best.filter(({ name }) => !given.includes(name))) {
    const longer = `${text}\n${lineFor(skill, prompt.folder)}`;
    if (mostTokensOf(longer) + WRAPPER_TOKENS > MOST_HINT_TOKENS) continue;
    text = longer;
    given.push(skill.name);
  }
  if (text === HINT_OPENING) return undefined;
  writeCached(givenFolder, prompt.conversation, given.map(encodeURIComponent).join(' '));
  return text;
}

function matchesBehind(skills: HiddenSkills, terms: PromptTerms): { skill: IndexEntry; score: number }[] {
  return goodMatches(skills.quickIndex([...terms.ranking.keys()]), terms, MOST_SKILLS).flatMap(([index, score]) => {
    const skill = skills.current(index);
    return skill ? [{ skill, score }] : [];
  });
}

/** The pointers in the user's folders, and in the session's folder and those above it in the repository. */
function pointersFor(start: string, skillRoots: readonly string[]): string[] {
  const folders = projectFolders(start);
  const roots = skillRoots.flatMap((root) =>
    root.startsWith('~/')
      ? path.join(os.homedir(), root.slice(2))
      : folders.map((folder) => path.resolve(folder, root)),
  );
  const pointers = [...new Set(roots.filter((root) => fs.existsSync(root)).map((root) => fs.realpathSync.native(root)))]
    .flatMap((root) =>
      fs
        .readdirSync(root)
        .filter((name) => POINTER_NAME.test(name))
        .map((name) => path.join(root, name)),
    )
    .filter((folder) => fs.existsSync(path.join(folder, RECORD_FILE)));
  return [...new Set(pointers.map((folder) => fs.realpathSync.native(folder)))];
}

function lineFor({ name, file }: IndexEntry, folder: string): string {
  // A name comes from a repository, and must not start a line of its own.
  return `- ${name}: ${agentPath(folder, file)}`.replace(/\s+/g, ' ');
}

/** More than any of the models' tokenizers needs for names and paths: one for three letters, and for any other sign. */
function mostTokensOf(text: string): number {
  return text.match(/ ?[a-z]{1,3}|[^]/g)!.length;
}
