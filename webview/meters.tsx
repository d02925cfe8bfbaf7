import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Report, ReportItem } from '../src/engine/report/report';
import { compact, counted, exact, ownResident, percent, roughly } from '../src/engine/report/wording';
import { type Category, categoryLabels, KINDS } from './categories';
import { Icon, IconButton } from './controls';
import { hasEditor, runs } from './editor';

type Shares = [Category, number][];

/** A modern window is so large that what the user controls is a sliver of it, so the budget gets a bar of its own. */
export function Meters({ report }: { report: Report }): VNode {
  const { totals, window, budget, items, complete } = report;
  const own = ownResident(report);
  const inWindow: Shares = [
    ...sharesOf(items),
    ...(totals.transient ? [['transient', totals.transient] as Shares[number]] : []),
  ];
  const used = totals.resident + (totals.transient ?? 0);
  const isWindowKnown = !report.capture?.isWindowAssumed;
  const figure = (tokens: number): string =>
    `${tokens > 0 ? roughly(report) : ''}${compact(tokens)}${complete ? '' : '+'}`;
  return (
    <section class="meters" aria-label={t`Summary`}>
      <div class="meter">
        <p>
          <strong>{figure(totals.resident)}</strong>{' '}
          {totals.baseline === null && !report.capture ? t`resident, without the host’s own prompt` : t`resident`}
          <span class="aside">{isWindowKnown ? windowText(report) : t`The window is unknown`}</span>
        </p>
        <Bar
          shares={inWindow}
          whole={isWindowKnown ? Math.max(window, used) : used}
          label={
            isWindowKnown ? t`${exact(used)} of ${exact(window)} tokens of the window are used` : counted(used, 'token')
          }
        />
      </div>
      <div class="meter" hidden={report.capture !== undefined}>
        <p>
          <strong>{figure(own)}</strong> {t`from your set-up`}
          <span class={own > budget ? 'aside over' : 'aside'}>
            {own > budget && <Icon name="warning" />}{' '}
            {own > budget
              ? t`${compact(own - budget)} over the ${compact(budget)} budget`
              : t`${percent(own, budget)} of the ${compact(budget)} budget`}
            {hasEditor && <IconButton icon="edit" label={t`Change the budget`} onClick={runs('budget')} />}
          </span>
        </p>
        <Bar
          shares={sharesOf(items.filter(({ kind }) => kind !== 'baseline'))}
          whole={Math.max(budget, own)}
          mark={own > budget ? budget : undefined}
          label={t`${exact(own)} of a budget of ${exact(budget)} tokens`}
        />
      </div>
      <ul class="legend">
        {inWindow.map(([category, tokens]) => (
          <li>
            <span class={`swatch fill tone-${category}`} /> {categoryLabels()[category]}{' '}
            <span class="muted">{compact(tokens)}</span>
          </li>
        ))}
        <li hidden={!isWindowKnown}>
          <span class="swatch free" /> {t`Free`} <span class="muted">{compact(Math.max(window - used, 0))}</span>
        </li>
      </ul>
    </section>
  );
}

function windowText({ totals: { resident, transient }, window }: Report): string {
  return transient
    ? t`${percent(resident, window)} of the ${compact(window)} window, ${percent(resident + transient, window)} with the conversation`
    : t`${percent(resident, window)} of the ${compact(window)} window`;
}

function Bar({ shares, whole, mark, label }: { shares: Shares; whole: number; mark?: number; label: string }): VNode {
  return (
    <div class="bar" role="img" aria-label={label}>
      {shares.map(([category, tokens]) => (
        <span
          key={category}
          class={`fill tone-${category}`}
          style={{ width: `${(100 * tokens) / whole}%` }}
          title={`${categoryLabels()[category]}: ${counted(tokens, 'token')}`}
        />
      ))}
      {mark !== undefined && <i class="mark" style={{ left: `${(100 * mark) / whole}%` }} />}
    </div>
  );
}

export function sharesOf(items: readonly Pick<ReportItem, 'kind' | 'resident'>[]): Shares {
  const tokensIn = (category: string): number =>
    items.reduce((total, { kind, resident }) => total + (KINDS[kind].category === category ? resident : 0), 0);
  return (Object.keys(categoryLabels()) as Category[])
    .map((category): Shares[number] => [category, tokensIn(category)])
    .filter(([, tokens]) => tokens > 0);
}
