import path from 'node:path';
import { t } from '@vscode/l10n';
import { asString, type Fields } from '../../formats/values';
import { MANUAL_KEY } from '../common/frontmatter-switch';
import type { Reader } from '../common/reader';
import { findCommandFiles, findSkillFiles, reportCutDescription, reportSkill, shadowSkills, type SkillFile, skillFrom } from '../common/skill-files';
import type { Place, SkillRoot } from '../host';
import type { Skill } from '../setup';
import { type Plugin, pluginPaths } from './plugins';
import { configFolder, isTruthy, type Settings } from './settings';

const FALLBACK_CHARACTERS = 100;

export function skillRoots(place: Place, kind = 'skills'): [user: SkillRoot, project: SkillRoot] {
  return [
    { folder: path.join(configFolder(place), kind), scope: 'user' },
    { folder: path.join(place.roots[0], '.claude', kind), scope: 'project' },
  ];
}

export function readSkills(reader: Reader, { skillOverrides }: Settings, plugins: readonly Plugin[]): Skill[] {
  const ofPlugins = plugins.map((plugin) => [plugin.name, pluginPaths(plugin, 'commands'), pluginPaths(plugin, 'skills')]);
  return reader.recalled(['skills', configFolder(reader.place), skillOverrides, ofPlugins], (own) => skillsIn(own, skillOverrides, plugins));
}

/** A user's skill beats the project's of the same name, and any skill beats a command. */
function skillsIn(reader: Reader, overrides: Fields, plugins: readonly Plugin[]): Skill[] {
  const found = [...findSkillFiles(reader, skillRoots(reader.place), 1), ...findCommandFiles(reader, skillRoots(reader.place, 'commands').toReversed(), Infinity)];
  const ofPlugins = (kind: 'commands' | 'skills'): Skill[] =>
    plugins.flatMap((plugin) => {
      const roots = pluginPaths(plugin, kind).map((folder): SkillRoot => ({ folder, scope: 'user' }));
      const files = kind === 'skills' ? findSkillFiles(reader, roots, 1) : findCommandFiles(reader, roots, Infinity);
      return files.map((file) => ({ ...readSkill(reader, { ...file, placeName: `${plugin.name}:${file.placeName}` }, {}), plugin: plugin.name }));
    });
  return shadowSkills(reader, [...found.map((file) => readSkill(reader, file, overrides)), ...ofPlugins('commands'), ...ofPlugins('skills')]);
}

function readSkill(reader: Reader, found: SkillFile, overrides: Fields): Skill {
  const { markdown, placeName: name } = found;
  const fields = markdown.state === 'broken' ? {} : markdown.fields;
  const written = asString(fields.description)?.trim();
  if (markdown.state === 'repairable' && markdown.flaw) {
    reportSkill(reader, found, markdown.flaw.span, 'warning', t`This frontmatter is not valid YAML: ${markdown.flaw.message}. Claude Code forgives that, but other hosts drop the skill.`);
  } else if (markdown.flaw && !(found.isCommand && markdown.state === 'absent')) {
    reportSkill(reader, found, markdown.flaw.span, 'error', t`Claude Code reads no frontmatter here, because ${markdown.flaw.message}. It lists the first line of the body as its description.`);
  } else if (!written && !found.isCommand) {
    reportSkill(reader, found, markdown.spanOf('description'), 'warning', t`This skill has no \`description\` text, so Claude Code lists the first line of the body as its description.`);
  }
  reportCutDescription(reader, found);
  const description = written || firstLineOf(markdown.body);
  const { state, reason } = stateOf(fields, overrides[name]);
  return Object.assign(skillFrom(found, { name, description, state, reason }), { fields });
}

function stateOf(fields: Fields, override: unknown): Pick<Skill, 'state' | 'reason'> {
  if (override === 'off') return { state: 'off', reason: t('`skillOverrides` switches it off.') };
  if (isTruthy(fields[MANUAL_KEY])) return { state: 'manual', reason: t`\`${MANUAL_KEY}\` keeps it out of the listing. It is sent when it is invoked or read.` };
  if (override === 'user-invocable-only') return { state: 'manual', reason: t('`skillOverrides` keeps it out of the listing. It is sent when it is invoked or read.') };
  return fields.paths ? { state: 'conditional', reason: t('It is listed only once the agent works on a file that matches its `paths`.') } : { state: 'listed' };
}

function firstLineOf(body: string): string {
  const line = /\S.*/.exec(body)?.[0].trim().replace(/^#+\s+/, '') ?? 'Skill';
  return line.length > FALLBACK_CHARACTERS ? `${line.slice(0, FALLBACK_CHARACTERS - 3)}...` : line;
}
