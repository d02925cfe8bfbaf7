import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Session } from '../../budget/session';
import { isInWorkspace, type Workspace } from '../../budget/workspace';
import { exists, Refusal } from '../../files/files';
import { Overlay } from '../../files/overlay';
import { headingsOf } from '../../formats/sections';
import { englishList } from '../../formats/text';
import { SKILL_FILE } from '../../hosts/common/skill-files';
import { skillsAndCommands } from '../../hosts/kinds';
import { firstFree } from '../free-name';
import { sectionName } from './section-name';
import type { CostedSection } from './sections';

export interface Destination {
  file: string;
  frontmatter: string;
}

/** As few skills as it takes for each of the readers to see one, in the scope of the file that the section leaves. */
export function skillDestinations(
  workspace: Workspace,
  readers: readonly Session[],
  section: CostedSection,
): Destination[] {
  const { files, sessions } = workspace;
  const scope = isInWorkspace(workspace, section.file) ? 'project' : 'user';
  const rootsOf = (session: Session): string[] =>
    session.host
      .skillRoots(files, session.place)
      .filter((root) => root.scope === scope)
      .map(({ folder }) => files.realPath(folder));
  const reach = (root: string, among: readonly Session[]): number =>
    among.filter((session) => rootsOf(session).includes(root)).length;
  const taken = new Set(
    sessions.flatMap((session) => skillsAndCommands(workspace.scan(session).entries).map(({ name }) => name)),
  );
  const name = firstFree(
    sectionName(section),
    (candidate) =>
      taken.has(candidate) || readers.flatMap(rootsOf).some((root) => exists(files, path.join(root, candidate))),
  );
  const topics = englishList([
    section.heading,
    ...headingsOf(section.text)
      .slice(1, 6)
      .map(({ heading }) => heading),
  ]).slice(0, 300);
  const frontmatter = `name: ${name}\ndescription: ${JSON.stringify(`The ${scope === 'project' ? 'project’s' : 'user’s'} own instructions on ${topics}. Read them before any task that touches this.`)}`;
  const destinations: Destination[] = [];
  for (let waiting = readers; waiting[0];) {
    const among = waiting;
    const [root] = rootsOf(waiting[0]).sort(
      (a, b) => reach(b, among) - reach(a, among) || reach(b, sessions) - reach(a, sessions),
    );
    const { label } = waiting[0].host;
    if (root === undefined)
      throw new Refusal(
        scope === 'project'
          ? t`${label} has no project folder for skills here.`
          : t`${label} has no user folder for skills here.`,
      );
    destinations.push({ file: path.join(root, name, SKILL_FILE), frontmatter });
    waiting = waiting.filter((session) => !rootsOf(session).includes(root));
  }
  return destinations;
}

/** A scoped rule for each of the readers that does not already see an earlier one's. */
export function ruleDestinations(
  workspace: Workspace,
  readers: readonly Session[],
  section: CostedSection,
  globs: readonly string[],
): Destination[] {
  if (!isInWorkspace(workspace, section.file))
    throw new Refusal(t`A section of a user-level file cannot become one project’s rule. Move it to a skill instead.`);
  const trial = new Overlay(workspace.files);
  return readers.flatMap((session) => {
    const { host, place } = session;
    const { seen } = workspace.scan(session, trial);
    if (trial.edits().some(({ file }) => seen.pathsTo(file).length > 0)) return [];
    const { scopedRule } = host;
    if (!scopedRule)
      throw new Refusal(
        t`${host.label} reads this file and has no rules that are scoped to paths. Move the section to a skill instead.`,
      );
    const rule = scopedRule(
      place,
      firstFree(sectionName(section), (name) => exists(workspace.files, scopedRule(place, name, globs).file)),
      globs,
    );
    trial.write(rule.file, `---\n${rule.frontmatter}\n---\n${section.text}`);
    return [rule];
  });
}
