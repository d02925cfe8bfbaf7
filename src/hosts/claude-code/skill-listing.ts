import { asFields, asNumber, asString, sum } from '../../formats/values';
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
  const entries = skills.filter(({ state }) => state === 'listed').map((skill) => ({ skill, ...entryOf(skill, settings) }));
  const budget = Number(settings.env.SLASH_COMMAND_TOOL_CHAR_BUDGET) || Math.floor(model.window * model.charactersPerToken * (settings.listingFraction ?? WINDOW_FRACTION));
  let room = budget - model.bundledSkillCharacters - sum(entries, ({ short }) => widthOf(short) + 1);
  const usage = asFields(settings.state?.value.skillUsage);
  const described = new Set<Skill>();
  const scores = new Map(Object.entries(usage).map(([name, used]) => [name, scoreOf(used)]));
  for (const { skill, short, full } of entries.toSorted((a, b) => (scores.get(b.skill.name) ?? 0) - (scores.get(a.skill.name) ?? 0))) {
    const extra = widthOf(full) - widthOf(short);
    if (extra > 0 && extra > room) continue;
    described.add(skill);
    room -= extra;
  }
  const overBudget = `The listing is over its cap of ${budget.toLocaleString('en-US')} characters, so only this skill’s name is listed.`;
  return [
    ...entries.map(({ skill, short, full, dropped }): Piece => {
      if (!described.has(skill)) return { ...skillPiece(skill, `${short}\n`, overBudget), dropped: `Claude Code drops this description. ${overBudget} The most used skills keep theirs.` };
      return { ...skillPiece(skill, `${full}\n`, full === short ? '`skillOverrides` lists only its name.' : LISTED_IN_FULL), dropped };
    }),
    ...unlistedSkillPieces(skills),
  ];
}

function entryOf(skill: Skill, settings: Settings): { short: string; full: string; dropped?: string } {
  const written = asString(skill.fields.name);
  const title = written && skill.plugin ? `${skill.plugin}:${written}` : written;
  const short = `- ${skill.name}${title && title !== skill.name && /^[\w.:-]+$/.test(title) ? ` (${title})` : ''}`;
  if (!skill.plugin && settings.skillOverrides[skill.name] === 'name-only') return { short, full: short };
  const limit = settings.listingDescriptionCharacters ?? DESCRIPTION_CHARACTERS;
  const text = [skill.description, asString(skill.fields.when_to_use)].filter(Boolean).join(' - ').replace(/[\r\n]/g, ' ').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { short, full: `${short}: ${text.length > limit ? `${text.slice(0, limit - 1)}…` : text}`, dropped: cutNotice('this description', text, limit) };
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
