import { t } from '@vscode/l10n';
import { exact } from '../../formats/words';
import { escapeXml, LISTED_IN_FULL, overhead, skillPiece, unlistedSkillPieces } from '../common/pieces';
import type { Piece, Skill } from '../setup';

const NAME_LIST_CHARACTERS = 5000;
const NAME_LIST_HEADING = { characters: 46, tokens: 9 };
/** The runtime's own two skills come after the user's, so a full listing pushes them out. */
const BUILT_IN = [
  { characters: 443, tokens: 98 },
  { characters: 324, tokens: 76 },
];

/** Whole entries until the first that does not fit, then names until those do not fit, then only a count. */
export function skillPieces(skills: readonly Skill[], budget: number): Piece[] {
  const listed = skills.filter(({ state }) => state === 'listed');
  const pieces: Piece[] = [];
  let room = budget;
  let nameRoom = NAME_LIST_CHARACTERS - NAME_LIST_HEADING.characters - '... and 100 more'.length;
  let namesOnly = 0;
  const overBudget = t`The listing is over its cap of ${exact(budget)} characters`;
  const [nameOnly, unnamed] = [t`${overBudget}, so only this skill’s name is listed.`, t`${overBudget}, and the list of names is full too, so the model is not told about this skill.`]
    .map((why) => ({ why, dropped: t`This description is dropped. ${why}` }));
  const add = (skill: Skill): void => {
    const entry = room < 0 ? '' : entryOf(skill);
    if ((room -= entry.length) >= 0) return void pieces.push(skillPiece(skill, entry, LISTED_IN_FULL));
    namesOnly++;
    const isNamed = (nameRoom -= skill.name.length + 2) >= 0;
    const { why, dropped } = isNamed ? nameOnly! : unnamed!;
    pieces.push(skillPiece(skill, isNamed ? ` ${skill.name},` : '', why, dropped));
  };
  listed.filter(({ isCommand }) => !isCommand).forEach(add);
  const pushedOut = BUILT_IN.reduce((tokens, builtIn) => tokens + ((room -= builtIn.characters + 1) >= 0 ? 0 : builtIn.tokens), 0);
  listed.filter(({ isCommand }) => isCommand).forEach(add);

  if (namesOnly > 0) pieces.push(overhead(t`Heading of the skill names`, NAME_LIST_HEADING.tokens, t`Added once the listing is over its cap.`));
  if (pushedOut > 0) pieces.push({ kind: 'baseline', name: t`Built-in skills`, resident: [-pushedOut], why: t`The full listing has pushed out the host’s own skills.` });
  return pieces.concat(unlistedSkillPieces(skills));
}

function entryOf({ name, description, scope }: Skill): string {
  return `<skill>\n  <name>${escapeXml(name)}</name>\n  <description>${escapeXml(description)}</description>\n  <location>${scope}</location>\n</skill>\n`;
}
