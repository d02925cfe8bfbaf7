import type { VNode } from 'preact';
import type { Report, ReportItem } from '../src/engine/report';
import { compact, exact, ownResident, percent, roughly } from '../src/engine/wording';
import { type Category, CATEGORY_LABELS, KINDS } from './categories';
import { Icon, Link } from './controls';
import { hasEditor, send } from './editor';

type Shares = [Category, number][];

/** A modern window is so large that what the user controls is a sliver of it, so the budget gets a bar of its own. */
export function Meters({ report }: { report: Report }): VNode {
  const { totals, window, budget, items, complete } = report;
  const own = ownResident(report);
  const inWindow: Shares = [...sharesOf(items), ...(totals.transient ? [['transient', totals.transient] as Shares[number]] : [])];
  const used = totals.resident + (totals.transient ?? 0);
  const figure = (tokens: number): string => `${roughly(report)}${compact(tokens)}${complete ? '' : '+'}`;
  const limit = `${compact(budget)} budget`;
  return (
    <section class="meters" aria-label="Summary">
      <div class="meter">
        <p>
          <strong>{figure(totals.resident)}</strong> resident{totals.baseline === null && !report.capture ? ', without the host’s own prompt' : ''}
          <span class="aside">
            {percent(totals.resident, window)} of the {compact(window)} window{totals.transient ? `, ${percent(used, window)} with the conversation` : ''}
          </span>
        </p>
        <Bar shares={inWindow} whole={Math.max(window, used)} label={`${exact(used)} of ${exact(window)} tokens of the window are used`} />
      </div>
      <div class="meter" hidden={report.capture !== undefined}>
        <p>
          <strong>{figure(own)}</strong> from your set-up
          <span class={own > budget ? 'aside over' : 'aside'}>
            {own > budget && <Icon name="warning" />} {own > budget ? `${compact(own - budget)} over` : `${percent(own, budget)} of`} the{' '}
            {hasEditor ? <Link title="Change the budget" onClick={() => send({ type: 'command', command: 'budget' })}>{limit}</Link> : limit}
          </span>
        </p>
        <Bar shares={sharesOf(items.filter(({ kind }) => kind !== 'baseline'))} whole={Math.max(budget, own)} mark={own > budget ? budget : undefined} label={`${exact(own)} of a budget of ${exact(budget)} tokens`} />
      </div>
      <ul class="legend">
        {inWindow.map(([category, tokens]) => (
          <li>
            <span class={`swatch fill-${category}`} /> {CATEGORY_LABELS[category]} <span class="muted">{compact(tokens)}</span>
          </li>
        ))}
        <li>
          <span class="swatch free" /> Free <span class="muted">{compact(Math.max(window - used, 0))}</span>
        </li>
      </ul>
    </section>
  );
}

function Bar({ shares, whole, mark, label }: { shares: Shares; whole: number; mark?: number; label: string }): VNode {
  return (
    <div class="bar" role="img" aria-label={label}>
      {shares.map(([category, tokens]) => (
        <span key={category} class={`fill-${category}`} style={{ width: `${(100 * tokens) / whole}%` }} title={`${CATEGORY_LABELS[category]}: ${exact(tokens)} tokens`} />
      ))}
      {mark !== undefined && <i class="mark" style={{ left: `${(100 * mark) / whole}%` }} />}
    </div>
  );
}

function sharesOf(items: readonly ReportItem[]): Shares {
  const tokensIn = (category: string): number => items.reduce((total, { kind, resident }) => total + (KINDS[kind].category === category ? resident : 0), 0);
  return (Object.keys(CATEGORY_LABELS) as Category[]).map((category): Shares[number] => [category, tokensIn(category)]).filter(([, tokens]) => tokens > 0);
}
