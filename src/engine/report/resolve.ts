// Ranking skills for tasks, by a word match.
import { isInside, portablePath } from '../../files/files';
import { isOffered, usableSkills } from '../../fixes/pointer/library';
import { uniqueBy } from '../../formats/values';
import { bareName, type Skill } from '../../hosts/kinds/skill';
import { scoredSearchIn, termIndexOf } from '../../search/rank';
import { openSubject } from '../subject/open-subject';
import { publishedBy } from '../subject/requests';
import type { LiveWorkspace } from '../workspace/live-workspace';
import type { SkillMatch } from './report';

export interface Rankings {
  /** Of every skill that could match. */
  names: string[];
  byTask: SkillMatch[][];
}

export function rankingsFor(live: LiveWorkspace, tasks: readonly string[], limit: number): Rankings {
  const skills = uniqueBy(skillsOf(live), ({ name }) => name);
  const search = scoredSearchIn(termIndexOf(skills));
  const byTask = tasks.map((task) =>
    search(task, limit).map(([index, score]) => {
      const { name, description, source } = skills[index]!;
      const file = isInside(live.root, source.file) ? portablePath(live.root, source.file) : source.file;
      return { name, description, file, score: Number(score.toFixed(2)) };
    }),
  );
  return { names: skills.map(({ name }) => name), byTask };
}

/** Those that the agent may use here, and those that the folder publishes. */
function skillsOf(live: LiveWorkspace): Skill[] {
  const { edited } = live.views;
  const own = live.settings.subject ? [] : usableSkills(edited);
  if (!live.settings.subject && !publishedBy(live)) return own;
  const installed = live.settings.subject
    ? edited
    : openSubject(edited.files, live.surroundings(), { kind: 'package' });
  const { onDisk } = installed.selected.place.stage!;
  const published = installed
    .scan(installed.selected)
    .skills.filter(isOffered)
    .map((skill) => ({
      ...skill,
      name: bareName(skill),
      source: { ...skill.source, file: onDisk(skill.source.file) },
    }));
  return [...own, ...published];
}
