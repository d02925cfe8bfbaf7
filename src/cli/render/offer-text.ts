import type { Suggestions } from '../../engine/fixes/suggestions';
import type { Offer } from '../../engine/report/report';
import { riskLabel, savingOf } from '../../engine/report/wording';
import { nameList } from '../name-list';
import { type Line, styled } from './output';
import { ownCommand } from './own-command';

/** `sessionWords` are the arguments that chose the workspace, the host and the model, which the command repeats. */
export function offerLines(offer: Offer, sessionWords: readonly string[], indent: string): Line[] {
  return [
    `${indent}→ ${offer.title} (${savingOf(offer)}, ${riskLabel(offer.risk)})`,
    styled('dim', `${indent}  ${commandFor(offer, sessionWords)}`),
  ];
}

export function suggestionLines(
  verdict: string,
  { fixes, choices }: Suggestions,
  sessionWords: readonly string[],
  missedBudget?: number,
): Line[] {
  const section = (title: string, offers: readonly Offer[]): Line[] =>
    offers.length > 0
      ? ['', styled('bold', title), ...offers.flatMap((offer) => offerLines(offer, sessionWords, '  '))]
      : [];
  return [
    verdict,
    ...(fixes.length + choices.length === 0
      ? [`No fix is worth applying. “${ownCommand('scan', ...sessionWords)}” shows the findings.`]
      : []),
    ...section('Worth doing, the safest first', fixes),
    ...section('Only you can judge these, since the agent would no longer always see the rules', choices),
    ...(missedBudget === undefined
      ? []
      : ['', `--to ${missedBudget} combines fixes to reach the budget, and with --allow-loss may switch things off.`]),
  ];
}

function commandFor(
  { id, only, scope, cli, here }: Offer & { only?: string[]; cli?: boolean; here?: boolean },
  sessionWords: readonly string[],
): string {
  return ownCommand(
    'fix',
    ...sessionWords,
    '--apply',
    id,
    ...(only ? ['--only', nameList(only, process.platform)] : []),
    ...(scope && scope !== 'project' ? ['--scope', scope] : []),
    ...(cli ? ['--cli'] : []),
    ...(here ? ['--here'] : []),
  );
}
