import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Point } from '../../src/engine/conversations/conversation-report';
import { type Band, bandLabels, bandTokens } from '../../src/engine/conversations/conversation-wording';
import { compact, exact } from '../../src/engine/report/wording';
import { Icon } from '../controls';

const MOST_COLUMNS = 160;

interface Column extends Point {
  request: number;
}

/** The context at each request. The legend doubles as the reading of the column under the pointer or the arrow keys. */
export function Chart({ timeline, mark }: { timeline: Point[]; mark: string }): VNode {
  const [chosen, setChosen] = useState<number>();
  const bands = Object.entries(bandLabels()) as [Band, string][];
  const columns = columnsOf(timeline);
  const index = Math.min(chosen ?? Infinity, columns.length - 1);
  const current = columns[index];
  if (!current) return <p class="placeholder">{t`The host has not reported any request yet.`}</p>;
  const peak = Math.max(1, ...columns.map(({ input }) => input));
  // A mark on every column would tell none apart, and the reading says it anyway.
  const marksScaled = columns.some(({ isScaled }) => isScaled) && !columns.every(({ isScaled }) => isScaled);
  const notes = [
    ...(current.followsCompaction ? [t`after a compaction`] : []),
    ...current.delegations.map((name) => t`starts subagent ${name}`),
    ...(current.isScaled ? [t`our counts came to more, and are scaled to it`] : []),
  ];
  const reading = [
    t`Request ${current.request} of ${timeline.length}: ${exact(current.input)} tokens reported`,
    ...notes,
  ].join(' · ');
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: columns.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setChosen(Math.max(to, 0));
  };
  return (
    <figure class="chart">
      <div class="axis muted" aria-hidden="true">
        {[peak, peak / 2, 0].map((tokens) => (
          <span>{compact(Math.round(tokens))}</span>
        ))}
      </div>
      <div
        class="columns"
        role="slider"
        tabIndex={0}
        aria-label={t`Context at each request`}
        aria-valuemin={1}
        aria-valuemax={timeline.length}
        aria-valuenow={current.request}
        aria-valuetext={reading}
        onKeyDown={onKeyDown}
        onMouseLeave={() => setChosen(undefined)}
      >
        {columns.map((column, at) => (
          <div
            key={column.request}
            class={`column${at === index ? ' current' : ''}${column.followsCompaction ? ' compacted' : ''}`}
            onMouseEnter={() => setChosen(at)}
          >
            {bands.map(
              ([band]) =>
                column[band] > 0 && (
                  <span class={`band-${band}`} style={{ height: `${(100 * column[band]) / peak}%` }} />
                ),
            )}
            <i class="marks">
              {column.followsCompaction && <Icon name="fold" />}
              {column.delegations.length > 0 && <Icon name="organization" />}
              {marksScaled && column.isScaled && '*'}
            </i>
          </div>
        ))}
      </div>
      <figcaption>
        <p>{reading}</p>
        <ul class="legend">
          {bands.map(([band, label]) => (
            <li>
              <span class={`swatch band-${band}`} /> {label}{' '}
              <span class="muted">{figureOf(bandTokens(current, band), mark)}</span>
            </li>
          ))}
        </ul>
        <ul class="legend">
          {columns.some(({ followsCompaction }) => followsCompaction) && (
            <li class="muted">
              <Icon name="fold" /> {t`Compaction`}
            </li>
          )}
          {columns.some(({ delegations }) => delegations.length > 0) && (
            <li class="muted">
              <Icon name="organization" /> {t`Subagent call`}
            </li>
          )}
          {marksScaled && <li class="muted">* {t`Scaled to the reported total`}</li>}
        </ul>
      </figcaption>
    </figure>
  );
}

function figureOf(tokens: number | null, mark: string): string {
  if (tokens === null) return t`not logged`;
  return tokens > 0 ? mark + compact(tokens) : '0';
}

/** In a long conversation each column is the largest of several requests, and carries the marks of them all. */
function columnsOf(timeline: readonly Point[]): Column[] {
  const stride = Math.ceil(timeline.length / MOST_COLUMNS);
  return Array.from({ length: stride && Math.ceil(timeline.length / stride) }, (_, column) => {
    const points = timeline.slice(column * stride, (column + 1) * stride);
    const largest = points.reduce((best, point) => (point.input >= best.input ? point : best));
    const marks = {
      followsCompaction: points.some(({ followsCompaction }) => followsCompaction),
      delegations: points.flatMap(({ delegations }) => delegations),
    };
    return { ...largest, ...marks, request: column * stride + points.indexOf(largest) + 1 };
  });
}
