import { t } from '@vscode/l10n';
import { byName } from '../../files/files';
import { valueAt } from '../../formats/jsonc';
import { LISTED_IN_FULL, overhead, skillPiece, unlistedSkillPieces } from '../common/pieces';
import type { Piece, Skill } from '../setup';
import type { Config } from './config';
import type { CodexModel } from './models';
import { clipped, fairLength } from './shorten';

const WINDOW_FRACTION = 0.02;
const DESCRIPTION_CHARACTERS = 1024;
/** The host's bundled skills come first. Their share of the cap is in its own units, and their descriptions are in tokens. */
const BUNDLED = { names: 50, descriptions: 382, descriptionTokens: 305 };
const NAME_ONLY = t`Its name and path are listed in every request. Its body is sent when the skill is used.`;

/** Over the cap, descriptions are shortened evenly. When names alone are too many, those that no longer fit are left out. */
export function skillPieces(skills: readonly Skill[], config: Config, model: CodexModel): Piece[] {
  const listed = skills.filter(({ state }) => state === 'listed').sort((a, b) => Number(a.scope === 'user') - Number(b.scope === 'user') || byName(a, b));
  const roots = [...new Set(listed.map(({ root }) => root))];
  const places = new Map(listed.map((skill) => [skill, `r${roots.indexOf(skill.root) + 1}/${skill.source.file.slice(skill.root.length + 1).replaceAll('\\', '/')}`]));
  const lineOf = (skill: Skill, length: number): string => {
    const description = clipped(skill.description, length);
    return `- ${skill.name}: ${description && `${description} `}(file: ${places.get(skill)})\n`;
  };
  const cap = Math.floor(model.window * WINDOW_FRACTION);
  let room = cap - BUNDLED.names;
  const describes = valueAt(config.value, ['features', 'omit_skill_descriptions']) === false;
  const length = describes ? fairLength(listed, DESCRIPTION_CHARACTERS, room - BUNDLED.descriptions, (skill, most) => costOf(lineOf(skill, most))) : 0;
  const pieces = listed.map((skill): Piece => {
    const line = lineOf(skill, length);
    if (costOf(line) > room) {
      const dropped = t`The skill listing is full, at 2% of the window, so Codex never tells the model about “${skill.name}”.`;
      return { ...skillPiece(skill, '', dropped), dropped };
    }
    room -= costOf(line);
    const piece = skillPiece(skill, line, length > 0 ? LISTED_IN_FULL : NAME_ONLY);
    return describes && skill.description.length > length ? { ...piece, dropped: t`Codex lists only ${length} characters of this description.` } : piece;
  });
  const table = roots.map((root, index) => `- \`r${index + 1}\` = \`${root}\`\n`).join('');
  const bundledDescriptions = overhead(t`Bundled skill descriptions`, BUNDLED.descriptionTokens, t('Added because `omit_skill_descriptions` is off.'));
  return [
    ...pieces,
    ...(table ? [overhead(t`Skill folders`, table, t`The listing names each folder that holds skills.`)] : []),
    ...(length > 0 ? [bundledDescriptions] : []),
    ...unlistedSkillPieces(skills),
  ];
}

/** The host's own estimate of tokens. */
function costOf(line: string): number {
  return Math.ceil(Buffer.byteLength(line) / 4);
}
