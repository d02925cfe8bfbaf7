import { t } from '@vscode/l10n';
import { rememberByObject } from '../../formats/remember';
import { asFields, asNumber, asString, type Fields, sum } from '../../formats/values';
import { LISTED_IN_FULL, skillPiece, unlistedSkillPieces } from '../common/pieces';
import type { Piece, Skill } from '../setup';
import type { ClaudeModel } from './models';
import type { Settings } from './settings';
import { cutNotice } from './tools';

const WINDOW_FRACTION = 0.01;
const DESCRIPTION_CHARACTERS = 1536;
const USAGE_HALF_LIFE_MS = 7 * 24 * 60 * 60 * 1000;

/** Every skill keeps its name. Descriptions go to the most used skills first, and then in folder order, while they fit. */
export function skillPieces(skills: readonly Skill[], settings: Settings, model: ClaudeModel): Piece[] {
  const limit = settings.listingDescriptionCharacters ?? DESCRIPTION_CHARACTERS;
  const entries = skills.filter(({ state }) => state === 'listed').map((skill) => {
    const { fields, name, plugin, description } = skill;
    return { skill, entry: entryOf(fields, name, plugin, !plugin && settings.skillOverrides[name] === 'name-only' ? undefined : description, limit) };
  });
  const budget = Number(settings.env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || Math.floor(model.window * model.charactersPerToken * (settings.listingFraction ?? WINDOW_FRACTION));
  let room = budget - model.bundledSkillCharacters - sum(entries, ({ entry }) => entry.shortWidth);
  const usage = asFields(settings.state?.value.skillUsage);
  const described = new Set<Skill>();
  const scores = new Map(Object.entries(usage).map(([name, used]) => [name, scoreOf(used)]));
  for (const { skill, entry: { extra } } of entries.toSorted((a, b) => (scores.get(b.skill.name) ?? 0) - (scores.get(a.skill.name) ?? 0))) {
    if (extra > 0 && extra > room) continue;
    described.add(skill);
    room -= extra;
  }
  const overBudget = t`The listing is over its cap of ${budget.toLocaleString('en-US')} characters, so only this skill’s name is listed.`;
  const noDescription = t`Claude Code drops this description. ${overBudget} The most used skills keep theirs.`;
  return [
    ...entries.map(({ skill, entry: { short, full, dropped } }): Piece => {
      if (!described.has(skill)) return { ...skillPiece(skill, short, overBudget), dropped: noDescription };
      return { ...skillPiece(skill, full, full === short ? t('`skillOverrides` lists only its name.') : LISTED_IN_FULL), dropped };
    }),
    ...unlistedSkillPieces(skills),
  ];
}

/** A skill's line without and with its description. Its fields stay the same object while its file is unchanged. */
const entryOf = rememberByObject((fields: Fields, name: string, plugin: string | undefined, description: string | undefined, limit: number) => {
  const written = asString(fields.name);
  const title = written && plugin ? `${plugin}:${written}` : written;
  const head = `- ${name}${title && title !== name && /^[\w.:-]+$/.test(title) ? ` (${title})` : ''}`;
  const lines = (full: string, dropped?: string): Entry => ({ short: `${head}\n`, full: `${full}\n`, dropped, shortWidth: widthOf(head) + 1, extra: widthOf(full) - widthOf(head) });
  if (description === undefined) return lines(head);
  const text = [description, asString(fields.when_to_use)].filter(Boolean).join(' - ').replace(/[\r\n]/g, ' ').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return lines(`${head}: ${text.length > limit ? `${text.slice(0, limit - 1)}…` : text}`, cutNotice(t`this description`, text, limit));
});

interface Entry {
  short: string;
  full: string;
  dropped?: string;
  shortWidth: number;
  /** The width that the description adds. */
  extra: number;
}

function scoreOf(usage: unknown): number {
  const { usageCount, lastUsedAt } = asFields(usage);
  const freshness = 0.5 ** ((Date.now() - (asNumber(lastUsedAt) ?? 0)) / USAGE_HALF_LIFE_MS);
  return (asNumber(usageCount) ?? 0) * Math.max(freshness, 0.1);
}

/** The host measures the listing in terminal columns, where East Asian characters take two. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2E80-\uA4CF\uAC00-\uD7A3\uFF01-\uFF60]/g)?.length ?? 0);
}
