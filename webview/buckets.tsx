import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Report } from '../src/engine/report/report';
import { ago, compact, counted, roughly } from '../src/engine/report/wording';
import { sizeOfAll } from './budget-node';
import { Link } from './controls';
import { runs } from './editor';
import { useKept } from './kept';
import { type Bucket, type BucketId, bucketsOf } from './nodes';
import type { ViewProps } from './props';
import { type Order, SortButton } from './sorting';
import { Tree } from './tree';

export function Buckets(props: ViewProps & { filter: string }): VNode {
  return (
    <div class="buckets">
      {bucketsOf(props).map((bucket) => (
        <BucketCard
          key={bucket.key}
          bucket={bucket}
          report={props.report}
          hasTranscripts={props.editor?.choices.hasTranscripts !== false}
          isFiltered={props.filter !== ''}
          offersShaping={bucket.key === 'transient' && props.editor?.choices.canShapeResults === true}
        />
      ))}
    </div>
  );
}

function BucketCard({
  bucket: { key, label, why, children },
  report,
  hasTranscripts,
  isFiltered,
  offersShaping,
}: {
  bucket: Bucket;
  report: Report;
  hasTranscripts: boolean;
  isFiltered: boolean;
  offersShaping: boolean;
}): VNode {
  const [order, setOrder] = useKept<Order>(`order of ${key}`, { column: 1, direction: 'descending' });
  const total = report.totals[key];
  const isOpenEnded = !report.complete && key !== 'transient';
  const hasImages = key === 'transient' && (report.conversation?.attachments.estimated ?? 0) > 0;
  const figure = total
    ? `${roughly({ estimated: report.estimated || hasImages })}${compact(total)}${isOpenEnded ? '+' : ''}`
    : '';
  const isUp = order.direction === 'ascending';
  const byName = order.column !== 0 ? t`Sort by name` : isUp ? t`Sorted by name, A to Z` : t`Sorted by name, Z to A`;
  const byTokens =
    order.column !== 1
      ? t`Sort by tokens`
      : isUp
        ? t`Sorted by tokens, smallest first`
        : t`Sorted by tokens, largest first`;
  return (
    <section class="bucket" aria-label={label}>
      <h2>
        {label}{' '}
        {total ? (
          <span title={counted(total, 'token')}>
            {isFiltered ? t`${compact(sizeOfAll(children))} of ${figure}` : figure}
          </span>
        ) : null}
      </h2>
      <p class="muted">{(key === 'transient' && conversationLine(report)) || why}</p>
      {children.length > 0 ? (
        <>
          <div class="sorters">
            <SortButton title={t`Name`} label={byName} column={0} order={order} onSort={setOrder} />
            <SortButton title={t`Tokens`} label={byTokens} column={1} isNumeric order={order} onSort={setOrder} />
          </div>
          <Tree label={label} nodes={children} order={order} isFiltered={isFiltered} />
        </>
      ) : (
        <p class="placeholder">
          {isFiltered && total ? t`Nothing matches the filter.` : emptyText(key, report, hasTranscripts)}
        </p>
      )}
      {offersShaping && (
        <p>
          <Link onClick={runs('shapeResults')}>{t`Shorten large results…`}</Link>
        </p>
      )}
    </section>
  );
}

function conversationLine({ conversation, capture }: Report): string | undefined {
  if (!conversation || capture) return undefined;
  const { hostLabel, updatedAt, skippedLines } = conversation;
  const skipped = skippedLines > 0 ? [t`${counted(skippedLines, 'damaged line')} skipped`] : [];
  // The placeholder is named, because “{0} conversation” is the message for a count.
  return [t('{host} conversation', { host: hostLabel }), ago(updatedAt), ...skipped].join(t`, `);
}

function emptyText(bucket: BucketId, { conversation, hostLabel }: Report, hasTranscripts: boolean): string {
  if (bucket === 'resident') return t`Nothing is known to be resident.`;
  if (bucket === 'onDemand') return t`No skill bodies, scoped rules or deferred tools.`;
  if (!conversation && !hasTranscripts) return t`${hostLabel} keeps no transcript that can be read.`;
  return conversation
    ? t`The conversation is empty so far.`
    : t`No transcript yet. Start a conversation with ${hostLabel} in this workspace, and it appears here as it grows.`;
}
