import path from 'node:path';
import { t } from '@vscode/l10n';
import { type Markdown, parseMarkdown } from '../../formats/frontmatter';
import { rememberByObject } from '../../formats/remember';
import { FIRST_LINE, type Span } from '../../formats/text';
import type { SkillRoot } from '../host';
import type { Problem, Skill } from '../setup';
import type { Reader } from './reader';

export const SKILL_FILE = 'SKILL.md';

export interface SkillFile extends SkillRoot {
  file: string;
  markdown: Markdown;
  /** The name that its place gives it: its folder's, or for a command its file's. */
  placeName: string;
  isCommand: boolean;
}

/** The skills under the roots, in order. A file reached again through a symlink is the same skill. */
export function findSkillFiles(reader: Reader, roots: readonly SkillRoot[], depth: number): SkillFile[] {
  const seen = new Set<string>();
  return roots.flatMap((root) =>
    skillPathsUnder(reader, root.folder, depth).flatMap(({ file, real, placeName, opensAs }): SkillFile[] => {
      if (seen.has(real)) return [];
      seen.add(real);
      const text = opensAs === undefined ? undefined : reader.text(opensAs, 'invalid-skill');
      if (text !== undefined) return [{ folder: root.folder, scope: root.scope, file, markdown: parseMarkdown(text), placeName, isCommand: false }];
      if (file !== opensAs) reportSkill(reader, { file, placeName }, FIRST_LINE, 'error', t`${reader.hostLabel} does not load this file: it must be named ${SKILL_FILE}, in capitals.`);
      return [];
    }),
  );
}

/** It reads no file, so typing in a skill does not repeat it. */
function skillPathsUnder(outer: Reader, root: string, depth: number): { file: string; real: string; placeName: string; opensAs?: string }[] {
  return outer.recalled(['skill paths', root, depth], (reader) => {
    const hasSkill = (folder: string): boolean => reader.files.list(folder).some(({ name }) => name === SKILL_FILE);
    // What is inside a skill belongs to that skill.
    const enter = (folder: string): boolean => path.dirname(folder) === root || !hasSkill(path.dirname(folder));
    return reader.walk(root, { wanted: (name) => name.toLowerCase() === 'skill.md', depth, enter }).flatMap((file) => {
      const folder = path.dirname(file);
      // On a file system that ignores case, the exact name opens `skill.md` too.
      const opensAs = file.endsWith(SKILL_FILE) ? file : hasSkill(folder) ? undefined : path.join(folder, SKILL_FILE);
      return folder === root ? [] : [{ file, real: reader.files.realPath(file), placeName: path.basename(folder), opensAs }];
    });
  });
}

/** Prompt files that a host lists among its skills. One in a subfolder is named `folder:file`. */
export function findCommandFiles(reader: Reader, roots: readonly SkillRoot[], depth: number): SkillFile[] {
  return roots.flatMap((root) =>
    reader.markdownAt(root.folder, depth).flatMap((file) => {
      const text = reader.text(file, 'invalid-skill');
      const placeName = (path.relative(root.folder, file) || path.basename(file)).slice(0, -'.md'.length).replaceAll(path.sep, ':');
      return text === undefined ? [] : [{ ...root, file, markdown: parseMarkdown(text), placeName, isCommand: true }];
    }),
  );
}

const descriptionSpanOf = rememberByObject((markdown: Markdown) => markdown.spanOf('description'));

export function skillFrom(found: SkillFile, { name, description, state, reason }: Pick<Skill, 'name' | 'description' | 'state' | 'reason'>): Skill {
  const { file, markdown, scope, folder, isCommand } = found;
  return { body: markdown.body, fields: markdown.fields, scope, root: folder, source: { file, span: descriptionSpanOf(markdown) }, isCommand, name, description, state, reason };
}

export function reportSkill(reader: Reader, found: Pick<SkillFile, 'file' | 'placeName'>, span: Span, severity: Problem['severity'], message: string): void {
  reader.report({ rule: 'invalid-skill', severity, message, source: { file: found.file, span }, subject: found.placeName });
}

export function reportCutDescription(reader: Reader, found: SkillFile): void {
  if (!found.markdown.cutByComment.includes('description')) return;
  reportSkill(reader, found, found.markdown.spanOf('description'), 'warning', t('YAML reads ` #` as the start of a comment, so the description ends there. Put it in quotes.'));
}

/** Of skills in order of precedence, marks each whose name an earlier one has taken. */
export function shadowSkills<S extends Skill>(reader: Reader, skills: readonly S[]): S[] {
  const winners = new Map<string, S>();
  return skills.map((skill) => {
    if (skill.state === 'dropped') return skill;
    const winner = winners.get(skill.name);
    if (!winner) return (winners.set(skill.name, skill), skill);
    return { ...skill, state: 'shadowed', reason: t`${reader.hostLabel} uses ${reader.show(winner.source.file)} in its place.` };
  });
}
