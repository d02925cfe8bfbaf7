// Nothing in a section's size says whether its rules must always hold, so one moves only when the user names it.
import { t } from '@vscode/l10n';
import { isInWorkspace, type Workspace } from '../../budget/workspace';
import { Refusal } from '../../files/files';
import { withRemedy } from '../../files/surface';
import { counted, paragraphOf } from '../../formats/words';
import type { Note } from '../fix';
import { splitInstructions } from '../split-instructions';
import { type CostedSection, findSection, outermostSections } from '../split/sections';
import { MOST_CANDIDATES, SMALLEST_STEP } from './candidates';
import { type Choice, type Stage, type Step } from './steps';

/** From this many tokens, a user would wonder why a section is not among the steps. */
const LARGE_SECTION = 200;

/** The move of the section that a step's key, or FILE#HEADING, names. */
export function choiceOfSection(workspace: Workspace, name: string): Choice {
  const section = findSection(workspace, name.replace(new RegExp(`^${splitInstructions.id}:`), ''));
  // A file's name alone finds its largest section, which would be our choice and not the user's.
  if (!name.includes(section.heading))
    throw new Refusal(withRemedy(t`Name the section to move.`, { terminal: 'Write it as FILE#HEADING.' }));
  return moveOf(section.key);
}

/**
 * The largest sections that could move, each with what it would save alone, and a note for each large one that cannot.
 */
export function sectionCandidates(stage: Stage): { steps: Step[]; notes: Note[] } {
  const { workspace } = stage;
  const steps: Step[] = [];
  const notes: Note[] = [];
  for (const section of outermostSections(workspace).slice(0, MOST_CANDIDATES)) {
    try {
      const step = stage.take(moveOf(section.key)).steps.at(-1)!;
      if (step.saves >= SMALLEST_STEP) steps.push(step);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (section.tokens >= LARGE_SECTION) notes.push(unlistedNote(workspace, section, error));
    }
  }
  return { steps, notes };
}

function unlistedNote(workspace: Workspace, { file, heading, tokens }: CostedSection, refusal: Refusal): Note {
  const unlisted = t`The section “${heading}” (${counted(tokens, 'token')}) is not listed.`;
  // Fit never writes outside the workspace, so the refusal's advice to choose a scope would not help here.
  const cause = isInWorkspace(workspace, file)
    ? refusal.message
    : withRemedy(t`Your other projects use its file too.`, {
        terminal: 'Move it with --apply split-instructions --scope user.',
      });
  return { kind: 'info', text: paragraphOf([unlisted, cause]) };
}

function moveOf(key: string): Choice {
  return { fix: splitInstructions, options: { only: [key] } };
}
