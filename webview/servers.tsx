import type { VNode } from 'preact';
import type { ReportServer, ServerState } from '../src/engine/report';
import { ageOf, compact, counted, roughly, stateLabel } from '../src/engine/wording';
import { Button, Icon, Link } from './controls';
import type { AskingProps } from './conversation/conversation';
import { send } from './editor';
import type { ViewProps } from './header';
import { matches, Prose, SourceLink } from './text';
import { ToolPicker, ToolsOffBar } from './tool-picker';

const ICONS: Record<ServerState, string> = { measured: 'pass', unmeasured: 'question', disabled: 'circle-slash', shadowed: 'circle-slash', 'needs-input': 'key', 'needs-sign-in': 'sign-in', failed: 'error' };

const MOVES = { 'to-gateway': 'Move behind a gateway', 'to-subagent': 'Move to a subagent', 'to-skill': 'Replace with a skill' };

export function Servers(props: ViewProps & AskingProps & { filter: string }): VNode {
  const { report, editor, filter } = props;
  const servers = report.servers.filter(({ name, file, state }) => matches(filter, name, file, stateLabel(state)));
  if (servers.length === 0) return <p class="placeholder">{report.servers.length > 0 ? 'No server matches the filter.' : `${report.hostLabel} has no MCP servers here.`}</p>;
  return (
    <section aria-label="Servers">
      {servers.map((server) => (
        <Server key={server.file + server.name} {...props} server={server} />
      ))}
      {editor?.markedOff && <p class="placeholder">No extension can read which servers are switched off in VS Code’s own list. Mark those here to leave them out of the total.</p>}
      <ToolsOffBar {...props} />
    </section>
  );
}

function Server(props: ViewProps & AskingProps & { server: ReportServer }): VNode {
  const { server, report, editor } = props;
  const { name, state, reason, tools, resident, onDemand, file, line, measurable } = server;
  const isMeasuring = editor?.measuring.includes(name) === true && measurable;
  const isMarkedOff = editor?.markedOff?.includes(name) === true && state === 'disabled';
  const namesOnly = server.origin === 'transcript-names';
  const tokens = (count: number | null): string => roughly(report) + compact(count ?? 0);
  return (
    <article class="server">
      <Icon name={isMeasuring ? 'loading codicon-modifier-spin' : ICONS[state]} />
      <div>
        <p>
          <strong>{name}</strong>{' '}
          <span class="state">{tools === null ? stateLabel(state) : `${counted(tools, 'tool')} · ${tokens(resident)} resident · ${namesOnly ? 'unknown' : tokens(onDemand)} on demand`}</span>
        </p>
        {reason && (
          <p>
            <Prose text={reason} />
          </p>
        )}
        <p class="muted">
          <SourceLink file={file} line={line} />
          {tools !== null && !report.capture && ` · ${ageOf(server)}`}
        </p>
        {editor && measurable && !server.behind && (
          <p class="actions links">
            {Object.entries({ ...(tools !== null && MOVES), 'disable-server': 'Switch off' }).map(([id, label]) => (
              <Link key={id} onClick={() => send({ type: 'preview', request: { id, only: [name] } })}>
                {label}
              </Link>
            ))}
          </p>
        )}
        {editor && measurable && Boolean(resident) && <ToolPicker {...props} server={name} />}
      </div>
      <div class="actions">
        {editor?.markedOff && (measurable || isMarkedOff) && (
          <Button label={`Mark ${name} as ${isMarkedOff ? 'on' : 'off'} in VS Code`} onClick={() => send({ type: 'mark-off', name, isOff: !isMarkedOff })}>
            Mark as {isMarkedOff ? 'on' : 'off'}
          </Button>
        )}
        {editor && measurable && (tools === null || namesOnly) && (
          <Button label={`Import the tools of ${name}`} onClick={() => send({ type: 'importTools', name })}>
            Import tools…
          </Button>
        )}
        {editor && measurable && (state === 'needs-sign-in' || namesOnly) && (
          <Button primary label={`Sign in to ${name}`} disabled={!editor.isTrusted || isMeasuring} onClick={() => send({ type: 'signIn', name })}>
            Sign in
          </Button>
        )}
        {editor && measurable && (
          <Button label={`Measure ${name}`} disabled={!editor.isTrusted || isMeasuring} onClick={() => send({ type: 'measure', names: [name] })}>
            {tools === null ? 'Measure' : 'Measure again'}
          </Button>
        )}
      </div>
    </article>
  );
}
