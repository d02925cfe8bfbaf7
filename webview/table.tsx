import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { exact } from '../src/engine/report/wording';
import { Link } from './controls';
import { useKept } from './kept';
import { type Order, sorted, SortHeader, type SortValue } from './sorting';

const FIRST_ROWS = 12;
const MORE_ROWS = 100;

export type Cell = SortValue | { value: SortValue; shown: ComponentChildren };

/**
 * A column whose first cell is a number is set to the right.
 * The first column names its row, and `total` stays last in any order.
 */
export function Table({
  label,
  header,
  rows,
  total,
  firstRows = FIRST_ROWS,
  firstOrder,
}: {
  label: string;
  header: string[];
  rows: Cell[][];
  total?: Cell[];
  firstRows?: number;
  firstOrder?: Order;
}): VNode {
  const [order, setOrder] = useKept<Order | undefined>(`order of ${label}`, firstOrder);
  const [most, setMost] = useState(firstRows);
  const isNumeric = (column: number): boolean => typeof valueIn(rows[0] ?? total ?? [], column) === 'number';
  const classOf = (column: number): string | undefined => (isNumeric(column) ? 'number' : undefined);
  const rowOf = (row: Cell[]): VNode => (
    <tr>
      {row.map((cell, column) =>
        column === 0 ? <th scope="row">{shown(cell)}</th> : <td class={classOf(column)}>{shown(cell)}</td>,
      )}
    </tr>
  );
  return (
    <>
      <div class="scrolls" role="region" aria-label={label} tabIndex={0}>
        <table class="grid">
          <thead>
            <tr>
              {header.map((title, column) => (
                <SortHeader
                  class={classOf(column)}
                  title={title}
                  column={column}
                  isNumeric={isNumeric(column)}
                  order={order}
                  onSort={setOrder}
                />
              ))}
            </tr>
          </thead>
          <tbody>{sorted(rows, order, valueIn).slice(0, most).map(rowOf)}</tbody>
          {total && <tfoot>{rowOf(total)}</tfoot>}
        </table>
      </div>
      {rows.length > most && (
        <Link onClick={() => setMost(most + MORE_ROWS)}>{t`Show more (${exact(rows.length - most)} left)`}</Link>
      )}
    </>
  );
}

function valueIn(row: Cell[], column: number): SortValue {
  const cell = row[column] ?? '';
  return typeof cell === 'object' ? cell.value : cell;
}

function shown(cell: Cell): ComponentChildren {
  return typeof cell === 'object' ? cell.shown : typeof cell === 'number' ? exact(cell).replace('-', '−') : cell;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
