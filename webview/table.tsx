import type { ComponentChildren, VNode } from 'preact';
import { exact } from '../src/engine/wording';

/** A column whose first cell is a number is set to the right. The first column names its row. */
export function Table({ label, header, rows }: { label: string; header: string[]; rows: ComponentChildren[][] }): VNode {
  const classOf = (column: number): string | undefined => (typeof rows[0]?.[column] === 'number' ? 'number' : undefined);
  const shown = (cell: ComponentChildren): ComponentChildren => (typeof cell === 'number' ? exact(cell).replace('-', '−') : cell);
  return (
    <div class="scrolls" role="region" aria-label={label} tabIndex={0}>
      <table class="grid">
        <thead>
          <tr>
            {header.map((title, column) => (
              <th scope="col" class={classOf(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>{row.map((cell, column) => (column === 0 ? <th scope="row">{shown(cell)}</th> : <td class={classOf(column)}>{shown(cell)}</td>))}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
