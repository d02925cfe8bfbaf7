import { t } from '@vscode/l10n';
import { addedBy } from '../budget/added';
import { activeServers } from '../budget/server-status';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { bySurface } from '../files/surface';
import { uniqueBy } from '../formats/values';
import { counted, paragraphOf } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import { chooseSteps } from './fit/choose';
import { leftOverNotes } from './fit/left-over';
import { sectionCandidates } from './fit/sections';
import { type Choice, keyOf, Stage, type Step } from './fit/steps';
import { choiceNamed, unchosenSteps } from './fit/users-choices';
import { defineFix, type FitStep, type Fix, type Note, resolveNotes } from './fix';
import type { OptionsOf, OptionTable } from './options';

const OPTIONS = {
  target: { type: 'count', flag: '--to <tokens>', help: 'fit to this many resident tokens above the host’s own' },
  without: { type: 'names', flag: '--without <steps>', help: 'the steps to leave out, apart by commas' },
  with: { type: 'names', flag: '--with <steps>', help: 'the steps to take too, which are never chosen for you' },
  allowLoss: {
    type: 'switch',
    flag: '--allow-loss',
    help: 'also switch servers, plugins and subagents off if nothing else is enough',
  },
} satisfies OptionTable;

/** Picks the least intrusive fixes that bring the resident tokens above the baseline down to a target. */
export function fitAmong(fixes: readonly Fix[]): Fix<'fit', OptionsOf<typeof OPTIONS>> {
  return defineFix({
    id: 'fit',
    summary: 'reach the target of --to with the least intrusive fixes',
    risk: 'trade-off',
    options: OPTIONS,
    readsUse: true,
    editor: () => ({
      command: {
        name: 'fit',
        label: t`Fit to budget…`,
        detail: t`Combines fixes until your set-up is within a target.`,
        asks: { for: 'target', title: t`Fit to budget` },
      },
    }),
    plan(workspace, { target, without = [], with: named = [], allowLoss = false }, draft) {
      if (target === undefined)
        throw new Refusal(bySurface({ editor: t`Give a target.`, terminal: 'Give a target with --to.' }));
      const isTicked = (choice: Choice): boolean => !without.includes(keyOf(choice));
      const moves = uniqueBy(
        named.map((name) => choiceNamed(workspace, fixes, name)),
        keyOf,
      );
      const own = addedBy(workspace.scan(workspace.selected));

      const start = new Stage(workspace);
      const chosen = chooseSteps(start, fixes, own - target, allowLoss).steps;
      const taken = start.attemptAll(chosen.filter(isTicked));
      const candidates = own - taken.saves > target ? sectionCandidates(taken) : { steps: [], notes: [] };
      // A rule is worth moving only while the target is not reached. What is never used is worth a look anyway.
      const listed = fixes.filter(({ risk }) => (risk === 'loss' ? allowLoss : own - taken.saves > target));
      const unchosen = [...candidates.steps, ...unchosenSteps(taken, listed)];
      // Sections move last, so that no pointer hides the skills that they become.
      // The user asked for each, so one that cannot move is a refusal and is never skipped.
      const end = moves.filter(isTicked).reduce((stage, move) => stage.take(move), taken);
      end.applyTo(draft);

      const done = end.steps;
      // The budget does not cover the host's own part, so what is saved there brings the target no nearer.
      const baselineOf = (stage: Stage): number => stage.workspace.scan(workspace.selected).totals.baseline ?? 0;
      const reached = own - end.saves + (baselineOf(start) - baselineOf(end));
      const sections = uniqueBy([...unchosen, ...done.slice(taken.steps.length)], keyOf);
      const steps = [
        ...chosen.map((step) => rowOf(step, done, false)),
        ...sections.map((step) => rowOf(step, done, true)),
      ];
      const gap = reached > target ? [gapNote(reached, target), () => leftOverNotes(end, allowLoss)] : [];
      const stepNotes = (): Note[] =>
        uniqueBy(
          done.flatMap((step) => resolveNotes(step.notes).map((note) => ({ ...note, step: keyOf(step) }))),
          ({ text }) => text,
        );
      const lacks = [...unreadNotes(workspace), ...unmeasuredNotes(workspace), ...hookNotes(workspace)];
      const title = titleOf(target, own <= target && done.length === 0, lacks.length === 0);
      const changes = done.flatMap((step) => step.changes);
      return {
        title,
        changes,
        notes: [...gap, ...lacks, ...candidates.notes, stepNotes],
        fit: { target, reached, steps },
      };
    },
  });
}

function titleOf(target: number, isWithin: boolean, isComplete: boolean): string {
  const tokens = counted(target, 'token');
  if (!isWithin) return t`Fit to a budget of ${tokens}`;
  return isComplete
    ? t`Already within ${tokens}`
    : t`What could be counted is within ${tokens}, but the total is incomplete`;
}

/** A step that was taken shows what it saved in its turn. */
function rowOf(step: Step, done: readonly Step[], isUsersChoice: boolean): FitStep {
  const { title, saves } = step;
  const key = keyOf(step);
  const taken = done.find((other) => keyOf(other) === key);
  return { key, title, saves: taken?.saves ?? saves, risk: step.fix.risk, isOn: taken !== undefined, isUsersChoice };
}

function gapNote(reached: number, target: number): Note {
  const text = t`This gets to ${counted(reached, 'token')}, ${counted(reached - target, 'token')} over the target.`;
  return { kind: 'warning', text };
}

function unreadNotes(workspace: Workspace): Note[] {
  const { unread, session } = workspace.scan(workspace.selected);
  return unread.map(({ source, message }) => ({
    kind: 'warning',
    text: paragraphOf([t`${shortPath(session.place, source.file)} is not fully counted.`, message]),
  }));
}

function hookNotes(workspace: Workspace): Note[] {
  const { pieces } = workspace.scan(workspace.selected).cost('hook');
  if (!pieces.some(({ isUnmeasured }) => isUnmeasured)) return [];
  return [{ kind: 'warning', text: t`What hooks add is not counted. Verify against the host to measure it.` }];
}

function unmeasuredNotes(workspace: Workspace): Note[] {
  const unmeasured = activeServers(workspace.scan(workspace.selected).servers).filter(({ catalog }) => !catalog);
  if (unmeasured.length === 0) return [];
  return [{ kind: 'warning', text: t`${counted(unmeasured.length, 'server')} not measured, and so not counted.` }];
}
