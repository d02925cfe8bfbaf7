import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answers } from '../src/engine/editor/panel-messages';
import type { Choices, Offer, Report, ReportFinding, Severity } from '../src/engine/report/report';
import {
  counted,
  exact,
  firstOfEachRule,
  isOverBudget,
  roughly,
  savingOf,
  verdictOf,
} from '../src/engine/report/wording';
import { Button, Icon, Link } from './controls';
import { hasEditor, runs, send } from './editor';
import { matcher } from './filter';
import { Banner, Notice } from './notices';
import { Offers, PreviewButton, RiskBadge } from './offers';
import { Section } from './table';
import { Prose, SourceLink } from './text';

const MOST_OF_ONE_RULE = 8;
const MORE_OF_ONE_RULE = 50;

export function Findings({
  report,
  filter,
  most,
  showAll,
}: {
  report: Report;
  filter: string;
  most?: number;
  showAll?(): void;
}): VNode {
  const matches = matcher(filter);
  const findings = report.findings
    .filter(({ message, rule, file }) => matches(message, rule, file))
    .sort((a, b) => rankOf(a) - rankOf(b));
  const [mostOfOneRule, setMostOfOneRule] = useState(most ? 2 : MOST_OF_ONE_RULE);
  const shown = firstOfEachRule(findings, mostOfOneRule).shown.slice(0, most);
  return (
    <section class="findings" aria-label={t`Findings`}>
      {report.findings.length === 0 && !most && <p class="placeholder">{t`There is nothing to suggest.`}</p>}
      {report.findings.length > 0 && findings.length === 0 && (
        <p class="placeholder">{t`No finding matches the filter.`}</p>
      )}
      {shown.map((finding) => (
        <Finding finding={finding} mark={roughly(report)} />
      ))}
      {shown.length < findings.length && (
        <Link onClick={showAll ?? (() => setMostOfOneRule(mostOfOneRule + MORE_OF_ONE_RULE))}>
          {showAll
            ? t`Show all ${exact(findings.length)} findings`
            : t`Show more (${exact(findings.length - shown.length)} left)`}
        </Link>
      )}
    </section>
  );
}

/** Within a severity, what can be clicked comes before what can only be read. */
function rankOf({ severity, fixes }: ReportFinding): number {
  const hasSaving = fixes.some(({ saves }) => (saves ?? 0) > 0);
  return 2 * ['error', 'warning', 'info'].indexOf(severity) + (hasSaving ? 0 : 1);
}

export function Verdict({ report }: { report: Report }): VNode {
  const { level, text } = verdictOf(report);
  return (
    <div class="verdict">
      <Notice icon={level}>{text}</Notice>
    </div>
  );
}

/** The one thing to click first. */
export function FirstStep({ report }: { report: Report }): VNode | null {
  const best = firstStepOf(report);
  if (!best) return null;
  return (
    <Banner icon="lightbulb" action={<PreviewButton primary fix={best} />}>
      {t`Start here: ${best.title}`} <span class="saving">{savingOf(best, roughly(report))}</span>{' '}
      <RiskBadge risk={best.risk} />
    </Banner>
  );
}

/** The largest saving at the lowest risk. Until the servers are measured, only a safe fix is sure to be right. */
function firstStepOf(report: Report): Offer | undefined {
  const isMeasured = !report.servers.some(({ state, measurable }) => state === 'unmeasured' && measurable);
  const offers = report.findings
    .filter(({ severity }) => severity !== 'info')
    .flatMap(({ fixes }) => fixes.slice(0, 1))
    .filter(({ isUsersChoice, saves }) => !isUsersChoice && (saves ?? 0) > 0)
    .sort((a, b) => b.saves! - a.saves!);
  const risks = isOverBudget(report) && isMeasured ? ['safe', 'trade-off', 'loss'] : ['safe'];
  return risks.flatMap((risk) => offers.filter((offer) => offer.risk === risk))[0];
}

/** What conversations have never used. No rule finds it, since that takes reading them all. */
export function Unused({ report, answers: { unused = [], use } }: { report: Report; answers: Answers }): VNode | null {
  if (unused.length === 0 || !use) return null;
  return (
    <Section title={t`Not used in ${counted(use.conversations, 'conversation')}`}>
      <Offers offers={unused} mark={roughly(report)} />
    </Section>
  );
}

function severityLabel(severity: Severity): string {
  return { error: t`Error`, warning: t`Warning`, info: t`Information` }[severity];
}

function Finding({ finding, mark }: { finding: ReportFinding; mark: string }): VNode {
  const { severity, message, file, line, rule, fixes, ignoring } = finding;
  return (
    <article class="finding">
      <span role="img" aria-label={severityLabel(severity)}>
        <Icon name={severity} />
      </span>
      <div>
        <p>
          <Prose text={message} />
        </p>
        <p class="muted">
          <SourceLink file={file} line={line} /> ·{' '}
          {hasEditor ? <Link onClick={() => send({ type: 'show-rule', rule })}>{rule}</Link> : rule}
          {hasEditor &&
            ignoring && [' · ', <Link onClick={() => send({ type: 'ignore', ignoring })}>{t`Ignore this`}</Link>]}
        </p>
        {fixes.length > 0 && <Offers offers={fixes} mark={mark} />}
      </div>
    </article>
  );
}

export function FixTools({ choices }: { choices: Choices }): VNode {
  return (
    <div class="actions tools">
      <Button onClick={runs('chooseFix')}>{t`Choose another fix…`}</Button>
      {choices.canUndo && <Button onClick={runs('undo')}>{t`Undo last fix`}</Button>}
    </div>
  );
}
