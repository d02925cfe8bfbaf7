import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { CostRow, HostComparison, Report } from '../src/engine/report/report';
import { compact, counted, lackOf, listOf, roughly } from '../src/engine/report/wording';
import { categoryLabels } from './categories';
import { Icon, Link, SPINNER } from './controls';
import { hasEditor, send } from './editor';
import { matcher } from './filter';
import { Figure } from './host-figure';
import { useKept } from './kept';
import { sharesOf } from './meters';
import { Notice } from './notices';
import { type Order, sorted, SortHeader } from './sorting';

/** In tokens. A few dozen must not fill a bar. */
const LEAST_SCALE = 1000;

export function Hosts({
  report,
  comparison,
  filter,
}: {
  report: Report;
  comparison?: HostComparison;
  filter: string;
}): VNode {
  const [order, setOrder] = useKept<Order>('order of hosts', { column: 1, direction: 'descending' });
  if (!comparison) return <Notice icon={SPINNER}>{t`Reading the workspace as each host does…`}</Notice>;
  const { ceiling, floor } = comparison;
  const matches = matcher(filter);
  const hosts = sorted(
    comparison.hosts,
    order,
    (host, column) => [host.label, host.added, host.baseline ?? '', Number(host.checkedAgainst !== null)][column]!,
  ).filter(({ label, model }) => matches(label, model));
  // The ceiling can be a hundred times any real figure, so it may run off the end of the scale.
  const most = Math.max(...comparison.hosts.map(({ added }) => added));
  const scale = Math.max(LEAST_SCALE, floor, most, Math.min(ceiling, 2 * most));
  const bound = (label: string, detail: string, tokens: number, rows: CostRow[]): VNode => (
    <Figure
      name={label}
      heading={label}
      detail={detail}
      amount={{ tokens, mark: roughly(report), isOpenEnded: !report.complete, scale }}
      rows={rows}
    >
      <td colSpan={2} class="optional" />
    </Figure>
  );
  const legend = sharesOf(comparison.hosts.flatMap(({ kinds }) => kinds)).map(([category]) => (
    <li>
      <span class={`swatch fill tone-${category}`} /> {categoryLabels()[category]}
    </li>
  ));
  return (
    <>
      <table class="grid" aria-label={t`Resident tokens on each host`}>
        <thead>
          <tr>
            {[t`Host`, t`This workspace adds`, t`Host’s own`, t`Checked against real requests`].map((title, column) => (
              <SortHeader
                class={column > 1 ? 'optional' : undefined}
                title={title}
                column={column}
                isNumeric={column > 0}
                order={order}
                onSort={setOrder}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          {bound(
            t`Everything loaded`,
            t`The ceiling for ${report.hostLabel}: every definition and body`,
            ceiling,
            comparison.ceilingRows,
          )}
          {hosts.map((host) => (
            <HostRow key={host.id} host={host} isShown={host.id === report.host} scale={scale} />
          ))}
          {bound(
            t`Names only`,
            t`The floor for ${report.hostLabel}: instruction files, and only the name of everything else`,
            floor,
            comparison.floorRows,
          )}
        </tbody>
      </table>
      <ul class="legend">{legend}</ul>
    </>
  );
}

function HostRow({
  host,
  isShown,
  scale,
}: {
  host: HostComparison['hosts'][number];
  isShown: boolean;
  scale: number;
}): VNode {
  const { id, label, tools, skills, skipped, baseline, checkedAgainst } = host;
  const facts = [
    host.model,
    t`counted with ${host.tokenizer}`,
    tools > 0 && (host.toolSearch ? t`${counted(tools, 'tool')} deferred` : counted(tools, 'tool')),
    skills > 0 && counted(skills, 'skill'),
    skipped.length > 0 && t`does not load ${listOf(skipped, 3)}`,
    lackOf(host),
  ];
  const heading = (
    <>
      {hasEditor && !isShown ? <Link onClick={() => send({ type: 'choose', host: id })}>{label}</Link> : label}
      {host.inUse && <span class="badge">{t`in use`}</span>}
    </>
  );
  return (
    <Figure
      name={label}
      heading={heading}
      detail={facts.filter(Boolean).join(' · ')}
      isCurrent={isShown}
      amount={{ tokens: host.added, mark: roughly(host), isOpenEnded: !host.complete, scale }}
      rows={host.rows}
      kinds={host.kinds}
      ownRows={host.ownRows}
    >
      <td class="optional">
        {baseline === null ? <span class="muted">{t`unknown`}</span> : roughly(host) + compact(baseline)}
      </td>
      <td class="optional">
        <Icon name={checkedAgainst ? 'pass' : 'circle-slash'} /> {checkedAgainst ?? t`No`}
      </td>
    </Figure>
  );
}
