import type { ComponentChildren, VNode } from 'preact';
import type { ReportConversation, ReportItem, TransientPart } from '../src/engine/report';
import { ago, compact, counted, exact, groupsOf, roughly, stateLabel, transientLabels, unknownServers } from '../src/engine/wording';
import { KINDS } from './categories';
import { hasEditor, send } from './editor';
import type { ViewProps } from './header';
import { matches } from './text';
import { Tree, type TreeNode } from './tree';

const TRANSIENT_ICONS: Record<TransientPart, string> = { 'tool-results': 'output', messages: 'comment-discussion', reasoning: 'sparkle' };

export function Buckets(props: ViewProps & { filter: string }): VNode {
  const { report, filter } = props;
  const { totals, conversation } = report;
  const figure = (tokens: number | null, isOpenEnded = false): VNode | null =>
    tokens === null ? null : <span title={`${exact(tokens)} tokens`}>{`${roughly(report)}${compact(tokens)}${isOpenEnded ? '+' : ''}`}</span>;
  const unknown = unknownServers(report)
    .filter(({ name }) => matches(filter, name))
    .map(({ name, state, reason, file, line }): TreeNode => {
      const isMeasuring = props.editor?.measuring.includes(name);
      return { key: `unknown:${file}:${name}`, label: name, icon: state === 'failed' ? 'error' : 'server', category: 'tools', tokens: isMeasuring ? 'measuring…' : stateLabel(state), why: reason, source: { file, line } };
    });
  const unknownBaseline: TreeNode[] =
    totals.baseline === null && !report.capture && filter === ''
      ? [{ key: 'baseline', label: `${report.hostLabel} itself`, ...KINDS.baseline, tokens: 'unknown', why: 'Nobody has measured this host’s own prompt, so it is not in the total.' }]
      : [];
  const skipped = conversation?.skippedLines ? `, ${counted(conversation.skippedLines, 'damaged line')} skipped` : '';
  return (
    <div class="buckets">
      <Bucket title="Resident" total={figure(totals.resident, !report.complete)} subtitle="Sent with every request" nodes={[...unknownBaseline, ...nodesOf(props, 'resident'), ...unknown]} filter={filter}>
        Nothing is known to be resident.
      </Bucket>
      <Bucket title="On demand" total={figure(totals.onDemand, !report.complete)} subtitle="Sent when the agent asks for it" nodes={nodesOf(props, 'onDemand')} filter={filter}>
        No skill bodies, scoped rules or deferred tools.
      </Bucket>
      <Bucket
        title="Transient"
        total={figure(totals.transient)}
        subtitle={report.capture ? 'The history in this request' : conversation ? `${conversation.hostLabel} conversation, ${ago(conversation.updatedAt)}${skipped}` : 'Piles up in a conversation'}
        nodes={conversation ? transientNodes(conversation, filter) : []}
        filter={filter}
      >
        {conversation ? 'The conversation is empty so far.' : 'No transcript yet. Start a conversation with your agent in this workspace, and it appears here as it grows.'}
      </Bucket>
    </div>
  );
}

function Bucket(props: { title: string; total: ComponentChildren; subtitle: string; nodes: TreeNode[]; filter: string; children: ComponentChildren }): VNode {
  const { title, total, subtitle, nodes, filter, children } = props;
  return (
    <section class="bucket" aria-label={title}>
      <h2>
        {title} {total}
      </h2>
      <p class="muted">{subtitle}</p>
      {nodes.length > 0 ? <Tree label={title} nodes={nodes} isFiltered={filter !== ''} /> : <p class="placeholder">{filter && total ? 'Nothing matches the filter.' : children}</p>}
    </section>
  );
}

function nodesOf({ report, editor, filter }: ViewProps & { filter: string }, bucket: 'resident' | 'onDemand'): TreeNode[] {
  const convertible = new Map(editor?.choices.skills.filter(({ state }) => state === 'convertible').map((skill) => [skill.name, skill]));
  const leafOf = (item: ReportItem): TreeNode => {
    const { kind, name, server, file, line = 1, why } = item;
    const skill = kind === 'skill' && bucket === 'resident' ? convertible.get(name) : undefined;
    const action = skill && { icon: 'references', label: `Convert ${name} to a pointer`, run: () => send({ type: 'preview', request: { id: 'pointers', only: [name], scope: skill.scope } }) };
    return { key: `${kind}:${server}:${file}:${name}`, label: name, ...KINDS[kind], tokens: item[bucket], why, source: file === undefined ? undefined : { file, line }, action };
  };
  const items = report.items.filter(({ name, server, file, kind }) => matches(filter, name, server, file, kind));
  return groupsOf(items, bucket).map(({ key, label, kind, tokens, items: members }): TreeNode => {
    const [first] = members as [ReportItem];
    if (kind === 'baseline' || kind === 'instructions') return leafOf(first);
    const group = { key, label, ...KINDS[kind], tokens, children: members.map(leafOf) };
    if (kind === 'skill' && bucket === 'resident' && convertible.size > 0) {
      return { ...group, action: { icon: 'references', label: 'Convert skills to pointers…', run: () => send({ type: 'command', command: 'convertSkills' }) } };
    }
    const { file, line = 1 } = first;
    if (kind !== 'tool') return group;
    return { ...group, icon: 'server', action: hasEditor && file !== undefined ? { icon: 'go-to-file', label: `Open ${file}`, run: () => send({ type: 'open', file, line }) } : undefined };
  });
}

function transientNodes({ parts, file }: ReportConversation, filter: string): TreeNode[] {
  const nodes = (Object.keys(transientLabels()) as TransientPart[]).map((part) => {
    const label = transientLabels()[part];
    const own = parts.filter((entry) => entry.part === part && matches(filter, entry.name, label)).sort((a, b) => b.tokens - a.tokens);
    const base = { icon: TRANSIENT_ICONS[part], category: 'transient', source: { file, line: 1 } } as const;
    const children = own.map(({ name, tokens }): TreeNode => ({ ...base, key: `${part}:${name}`, label: name, tokens, why: 'It stays in the context until the conversation is compacted.' }));
    return { ...base, key: part, label, tokens: own.reduce((total, { tokens }) => total + tokens, 0), children: part === 'reasoning' ? undefined : children };
  });
  return nodes.filter(({ tokens }) => tokens > 0).sort((a, b) => b.tokens - a.tokens);
}
