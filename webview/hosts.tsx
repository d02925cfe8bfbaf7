import type { VNode } from 'preact';
import type { HostComparison, Report } from '../src/engine/report';
import { compact, counted, exact, roughly } from '../src/engine/wording';
import { Icon, Link } from './controls';
import { hasEditor, send } from './editor';
import { matches } from './text';

export function Hosts({ report, comparison, filter }: { report: Report; comparison?: HostComparison; filter: string }): VNode {
  if (!comparison) return <p class="placeholder">Reading the workspace as each host does…</p>;
  const { ceiling, floor } = comparison;
  const hosts = comparison.hosts.filter(({ label, model }) => matches(filter, label, model)).sort((a, b) => b.added - a.added);
  // The ceiling can be a hundred times any real figure, so it may run off the end of the scale.
  const scale = Math.max(1, floor, ...comparison.hosts.map(({ added }) => added), Math.min(ceiling, 2 * Math.max(...comparison.hosts.map(({ added }) => added))));
  const amount = (tokens: number, mark: string, fill: string, isOpenEnded = false): VNode => (
    <td class="measure" title={`${exact(tokens)} tokens`}>
      <span class="amount">{`${mark}${compact(tokens)}${isOpenEnded ? '+' : ''}`}</span>
      <span class="track">
        <span class={tokens > scale ? `${fill} overflows` : fill} style={{ width: `${Math.min((100 * tokens) / scale, 100)}%` }} />
      </span>
    </td>
  );
  const bound = (label: string, detail: string, tokens: number): VNode => (
    <tr>
      <th scope="row">
        {label} <small>{detail}</small>
      </th>
      {amount(tokens, roughly(report), 'fill-host', !report.complete)}
      <td colSpan={2} class="optional" />
    </tr>
  );
  return (
    <table class="grid" aria-label="Resident tokens on each host">
      <thead>
        <tr>
          <th scope="col">Host</th>
          <th scope="col">This workspace adds</th>
          <th scope="col" class="optional">Host’s own</th>
          <th scope="col" class="optional">Checked against real requests</th>
        </tr>
      </thead>
      <tbody>
        {bound('Everything loaded', `The ceiling for ${report.hostLabel}: every definition and body`, ceiling)}
        {hosts.map((host) => (
          <tr aria-current={host.id === report.host}>
            <th scope="row">
              {hasEditor && host.id !== report.host ? <Link onClick={() => send({ type: 'choose', host: host.id })}>{host.label}</Link> : host.label}
              {host.inUse && <span class="badge">in use</span>}
              <small>
                {host.model} · {counted(host.tools, 'tool')}
                {host.toolSearch && host.tools > 0 ? ' deferred' : ''} · {counted(host.skills, 'skill')}
              </small>
            </th>
            {amount(host.added, roughly(host), 'fill-tools', !host.complete)}
            <td class="optional">{host.baseline === null ? <span class="muted">unknown</span> : roughly(host) + compact(host.baseline)}</td>
            <td class="optional">
              <Icon name={host.checkedAgainst ? 'pass' : 'circle-slash'} /> {host.checkedAgainst ?? 'No'}
            </td>
          </tr>
        ))}
        {bound('Names only', `The floor for ${report.hostLabel}: instruction files, and only the name of everything else`, floor)}
      </tbody>
    </table>
  );
}
