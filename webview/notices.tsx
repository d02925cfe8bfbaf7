import type { ComponentChildren, VNode } from 'preact';
import { caveatsOf, counted, unknownServers } from '../src/engine/wording';
import { Icon, Link } from './controls';
import { send } from './editor';
import type { ViewProps } from './header';

export function Notices({ report, editor, showServers }: ViewProps & { showServers(): void }): VNode {
  const unknown = unknownServers(report).length;
  const measuring = editor?.measuring.length ?? 0;
  return (
    <div class="notices" role="status">
      {measuring > 0 && <Notice icon="loading codicon-modifier-spin">Measuring {counted(measuring, 'server')}…</Notice>}
      {measuring === 0 && unknown > 0 && (
        <Notice icon="warning">
          The total is incomplete: {counted(unknown, 'server')} {unknown === 1 ? 'is' : 'are'} not counted. <Link onClick={showServers}>See why</Link>
        </Notice>
      )}
      {editor?.isTrusted === false && report.servers.length > 0 && (
        <Notice icon="shield">
          Restricted Mode: no server is started. Everything else works. <Link onClick={() => send({ type: 'command', command: 'trust' })}>Manage trust</Link>
        </Notice>
      )}
      {!report.checkedAgainst && !report.capture && <Notice icon="info">{caveatsOf(report)[0]}</Notice>}
    </div>
  );
}

export function Notice({ icon, children }: { icon: string; children: ComponentChildren }): VNode {
  return (
    <p class="notice">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}
