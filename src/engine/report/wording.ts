// How figures and states are put into words. The panel bundles this too, so from the engine it imports only types.
// Labels are functions, because a translation arrives after this module has loaded.
import { t } from '@vscode/l10n';
import { addedBy } from '../../budget/added';
import { counted, exact, listOf, paragraphOf, quotedList, spaced } from '../../formats/words';
import type {
  HostComparison,
  Observation,
  Offer,
  Preview,
  Report,
  ReportFinding,
  ReportServer,
  Risk,
  ServerState,
  TransientPart,
  Unread,
} from './report';

export { typedNumber, type Unit } from '../../formats/typed-number';
export { counted, exact, paragraphOf, spaced };

/** The share by which a conversation's first request may differ from our figure before we suggest verifying. */
const MOST_DRIFT = 0.1;

/** 950, 24.4k, 1M. */
export { listOf } from '../../formats/words';

export function compact(tokens: number): string {
  const trimmed = (value: number, digits: number): string => String(Number(value.toFixed(digits)));
  if (Math.abs(tokens) < 1000) return String(tokens);
  return Math.abs(tokens) < 999_500
    ? `${trimmed(tokens / 1000, Math.abs(tokens) < 99_950 ? 1 : 0)}k`
    : `${trimmed(tokens / 1e6, 2)}M`;
}

export function signed(tokens: number): string {
  return `${tokens < 0 ? '−' : '+'}${exact(Math.abs(tokens))}`;
}

export function percent(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return `${share.toFixed(share < 10 ? 1 : 0)}%`;
}

export function roughly({ estimated }: { estimated: boolean }): string {
  return estimated ? '≈' : '';
}

/** What the user's set-up adds, as it is shown. A setting that shrinks the host's own prompt can take it below zero. */
export function ownResident(budget: Parameters<typeof addedBy>[0]): number {
  return Math.max(addedBy(budget), 0);
}

export function savingOf({ saves }: Pick<Offer, 'saves'>, mark = ''): string {
  if (saves === null) return t`saving not measured yet`;
  if (saves === 0) return t`resident tokens unchanged`;
  const amount = mark + counted(Math.abs(saves), 'token');
  return saves < 0 ? t`adds ${amount}` : t`saves ${amount}`;
}

export function ago(time: number, now = Date.now()): string {
  const elapsed = timeSince(time, now);
  return elapsed === undefined ? t`just now` : t`${elapsed} ago`;
}

/** In the largest unit that reads well, or undefined within the first minute. */
function timeSince(time: number, now = Date.now()): string | undefined {
  const minutes = Math.floor((now - time) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return undefined;
  if (hours < 1) return counted(minutes, 'minute');
  return hours < 48 ? counted(hours, 'hour') : counted(Math.floor(hours / 24), 'day');
}

export function stateLabel(state: ServerState): string {
  return {
    measured: t`measured`,
    unmeasured: t`not measured`,
    disabled: t`off`,
    shadowed: t`shadowed`,
    'needs-input': t`needs input`,
    'needs-sign-in': t`needs sign-in`,
    failed: t`failed`,
  }[state];
}

export function transientLabels(): Record<TransientPart, string> {
  return { 'tool-results': t`Tool results`, messages: t`Messages`, reasoning: t`Reasoning` };
}

/** When a server's tools were listed, or else where they come from. */
export function ageOf({ measuredAt, origin }: ReportServer): string {
  if (measuredAt !== undefined) {
    const elapsed = timeSince(measuredAt);
    if (origin === 'import') return elapsed === undefined ? t`imported just now` : t`imported ${elapsed} ago`;
    return elapsed === undefined ? t`measured just now` : t`measured ${elapsed} ago`;
  }
  if (origin === 'gateway') return t`from the gateway’s files`;
  if (origin === 'editor') return t`listed by VS Code`;
  return origin === 'import' ? t`from the project’s snapshot` : t`taken from a transcript`;
}

export function ageOfObservation({ origin, at }: Observation): string {
  const elapsed = timeSince(at);
  if (origin === 'verify') return elapsed === undefined ? t`verified just now` : t`verified ${elapsed} ago`;
  return elapsed === undefined ? t`logged just now` : t`logged ${elapsed} ago`;
}

/** Why the user should ask the host itself, the strongest reason first. */
export function reasonsToVerify(report: Omit<Report, 'items' | 'findings'>): string[] {
  const { hostLabel, checkedAgainst, installedVersion, verified, conversation, totals, unmeasuredHooks = [] } = report;
  const reasons: string[] = [];
  if (unmeasuredHooks.length > 0) {
    const names = quotedList([...new Set(unmeasuredHooks.map(({ name, plugin }) => plugin ?? name))], 3);
    reasons.push(t`The total is incomplete: code that ${hostLabel} runs is not measured (${names}).`);
  }
  if (verified) return reasons;
  const reported = conversation?.firstRequest;
  if (reported && totals.baseline !== null && Math.abs(reported - totals.resident) > MOST_DRIFT * reported)
    reasons.push(
      t`The newest conversation began with ${exact(reported)} tokens, and we count ${exact(totals.resident)} now.`,
    );
  if (installedVersion && checkedAgainst && installedVersion !== checkedAgainst)
    reasons.push(t`${hostLabel} ${installedVersion} is installed, and our figures were checked on ${checkedAgainst}.`);
  return reasons;
}

export function verdictOfVerifying({ isClose, unexplained }: { isClose: boolean; unexplained: number }): string {
  if (isClose) return t`Our figure matches the real request.`;
  const amount = counted(Math.abs(unexplained), 'token');
  return unexplained > 0
    ? t`The real request has ${amount} more than we predicted.`
    : t`The real request has ${amount} less than we predicted.`;
}

export function unknownServers({ servers }: Pick<Report, 'servers'>): ReportServer[] {
  return servers.filter(({ state, resident }) => resident === null && state !== 'disabled' && state !== 'shadowed');
}

export function unreadNote({ file, reason }: Unread): string {
  return t`${file} is not fully counted. ${reason}`;
}

/** What a host's figure in the comparison lacks. */
export function lackOf({ unread, unmeasured }: HostComparison['hosts'][number]): string {
  const files = unread.map(({ file }) => file);
  return paragraphOf([
    ...(files.length > 0 ? [t`Not fully read: ${listOf(files, 3)}.`] : []),
    ...(unmeasured.length > 0 ? [t`Not measured: ${quotedList(unmeasured, 3)}.`] : []),
  ]);
}

export function isOverBudget(report: Pick<Report, 'totals' | 'budget'>): boolean {
  return ownResident(report) > report.budget;
}

/** Whether the user has a problem, in one sentence. */
export function verdictOf(report: Report): { level: 'pass' | 'info' | 'warning' | 'error'; text: string } {
  const countOf = (wanted: string): number => report.findings.filter(({ severity }) => severity === wanted).length;
  const [errors, warnings] = [countOf('error'), countOf('warning')];
  if (isOverBudget(report)) {
    const excess = roughly(report) + counted(ownResident(report) - report.budget, 'token');
    if (errors > 0)
      return { level: 'error', text: t`Your set-up is ${excess} over its budget, and part of it does not load.` };
    return { level: 'warning', text: t`Your set-up is ${excess} over its budget.` };
  }
  if (errors > 0)
    return {
      level: 'error',
      text: t`Part of your set-up does not load as it should: see ${counted(errors, 'finding')}.`,
    };
  if (!report.complete)
    return { level: 'info', text: t`What could be counted is within your budget, but the total is incomplete.` };
  if (warnings > 0)
    return {
      level: 'info',
      text: t`Your set-up is within its budget, with ${counted(warnings, 'finding')} worth a look.`,
    };
  return { level: 'pass', text: t`Your set-up is within its budget, and nothing needs to change.` };
}

export function hostOfferText(kept: string, offered: string): string {
  return t`With the files as they are now, ${offered} would be detected. The figures are still for ${kept}.`;
}

export function hasEdits({ files, receipts }: Pick<Preview, 'files' | 'receipts'>): boolean {
  return files.length + receipts.length > 0;
}

export function riskLabel(risk: Risk): string {
  return { safe: t`safe`, 'trade-off': t`trade-off`, loss: t`loss` }[risk];
}

export function riskMeaning(risk: Risk): string {
  return {
    safe: t`The agent can do all that it could, the same way.`,
    'trade-off': t`The agent has to look something up first.`,
    loss: t`Something is gone, until you revert the change.`,
  }[risk];
}

export function attachmentNotes({ estimated, uncounted }: { estimated: number; uncounted: number }): string[] {
  const notCounted =
    uncounted === 1
      ? t`1 image or other attachment not counted.`
      : t`${exact(uncounted)} images or other attachments not counted.`;
  return [
    ...(estimated > 0
      ? [t`The tokens of images are an estimate, by the formula that the model’s maker publishes.`]
      : []),
    ...(uncounted > 0 ? [notCounted] : []),
  ];
}

/** What a reader must know to trust the figures. */
export function caveatsOf(report: Report): string[] {
  const { hostLabel, checkedAgainst, model, modelAssumedLike, tokenizer, estimated, capture, totals } = report;
  const checked = checkedAgainst
    ? t`Checked against real requests of ${hostLabel} ${checkedAgainst}.`
    : t`${hostLabel} has not been checked against a real request: these figures follow its documented behaviour.`;
  return [
    capture
      ? t`Request ${capture.request} of ${capture.requests.length} in ${capture.file}. Servers are told from the tools’ names.`
      : checked,
    ...(report.verified
      ? [t`Verified against ${hostLabel} ${report.verified.hostVersion} on this machine, ${ago(report.verified.at)}.`]
      : []),
    ...(capture?.isWindowAssumed ? [t`The window that this request was sent under is not known.`] : []),
    ...(report.transcriptNotices ?? []),
    ...(report.conversation ? attachmentNotes(report.conversation.attachments) : []),
    ...(totals.baseline === null && !capture ? [t`The host’s own prompt is unknown, and is not in the total.`] : []),
    ...(modelAssumedLike
      ? [
          t`${model} is not a model we have measured, so it is treated like ${modelAssumedLike}, with a window of ${compact(report.window)}.`,
        ]
      : []),
    estimated ? t`≈ marks an estimate for ${model}, made with ${tokenizer}.` : t`Counted exactly with ${tokenizer}.`,
  ];
}

/** The findings to show, and how many more of each rule there are. At a listing cap one rule can have hundreds. */
export function firstOfEachRule(
  findings: readonly ReportFinding[],
  most: number,
): { shown: ReportFinding[]; hidden: [rule: string, count: number][] } {
  const seen = new Map<string, number>();
  const shown: ReportFinding[] = [];
  for (const finding of findings) {
    const count = (seen.get(finding.rule) ?? 0) + 1;
    seen.set(finding.rule, count);
    if (count <= most) shown.push(finding);
  }
  return { shown, hidden: [...seen].filter(([, count]) => count > most).map(([rule, count]) => [rule, count - most]) };
}

export function isExtraOn({ options }: NonNullable<Preview['extra']>, request: Preview['request']): boolean {
  const given = new Map<string, unknown>(Object.entries(request));
  return Object.keys(options).every((name) => given.get(name) === true);
}
