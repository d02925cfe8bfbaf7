import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CostRow, ReportItem } from '../src/engine/report/report';
import { compact, counted, exact } from '../src/engine/report/wording';
import { categoryLabels } from './categories';
import { Icon } from './controls';
import { sharesOf } from './meters';

interface Amount {
  tokens: number;
  mark: string;
  isOpenEnded?: boolean;
  /** The tokens that a full bar stands for. */
  scale: number;
}

type Kinds = Pick<ReportItem, 'kind' | 'resident'>[];

interface FigureProps {
  name: string;
  heading: ComponentChildren;
  detail: string;
  isCurrent?: boolean;
  amount: Amount;
  rows: CostRow[];
  /** What the bar is split by, where that is finer than the rows. */
  kinds?: Kinds;
  ownRows?: CostRow[];
  /** The last two cells. */
  children: ComponentChildren;
}

/** A row of the Hosts tab, which opens into the rows that its figures are the sums of. */
export function Figure(props: FigureProps): VNode {
  const { name, heading, detail, isCurrent, amount, rows, kinds = kindsOf(rows), ownRows = [], children } = props;
  const [isOpen, setOpen] = useState(false);
  const { mark, scale } = amount;
  return (
    <>
      <tr aria-current={isCurrent}>
        <th scope="row" class="opens">
          {heading}
          {rows.length + ownRows.length > 0 && (
            <button
              type="button"
              class="icon-button"
              aria-label={t`Parts of ${name}`}
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            </button>
          )}
          <small>{detail}</small>
        </th>
        <AmountCell {...amount} kinds={kinds} />
        {children}
      </tr>
      {isOpen &&
        rows.map((row) => (
          <tr class="part">
            <th scope="row">{row.label}</th>
            <AmountCell tokens={row.tokens} mark={mark} scale={scale} kinds={kindsOf([row])} />
            <td colSpan={2} class="optional" />
          </tr>
        ))}
      {isOpen &&
        ownRows.map(({ label, tokens }) => (
          <tr class="part optional">
            <th scope="row" class="muted">
              {label}
            </th>
            <td />
            <td colSpan={2} title={exact(tokens)}>
              {mark + compact(tokens)}
            </td>
          </tr>
        ))}
    </>
  );
}

function kindsOf(rows: readonly CostRow[]): Kinds {
  return rows.map(({ kind, tokens }) => ({ kind, resident: tokens }));
}

function AmountCell({ tokens, mark, isOpenEnded, scale, kinds }: Amount & { kinds: Kinds }): VNode {
  return (
    <td class="measure tone-host" title={counted(tokens, 'token')}>
      <span class="amount">{`${tokens > 0 ? mark : ''}${compact(tokens)}${isOpenEnded ? '+' : ''}`}</span>
      <span class="track">
        {tokens > 0 && (
          <span
            class={tokens > scale ? 'fill overflows' : 'fill'}
            style={{ width: `${Math.min((100 * tokens) / scale, 100)}%` }}
          >
            {sharesOf(kinds).map(([category, share]) => (
              <i
                class={`fill tone-${category}`}
                style={{ flexGrow: share }}
                title={`${categoryLabels()[category]}: ${counted(share, 'token')}`}
              />
            ))}
          </span>
        )}
      </span>
    </td>
  );
}
