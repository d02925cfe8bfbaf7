// A report's items as the groups and rows of one bucket.
import { t } from '@vscode/l10n';
import { revertLabel } from '../src/engine/changes/change-wording';
import { builtInLabels, type Group, groupsOf, groupsWithin, isSingle } from '../src/engine/report/groups';
import type { ReportBuiltIn, ReportItem, Switchable } from '../src/engine/report/report';
import { ageOfObservation, paragraphOf } from '../src/engine/report/wording';
import { type BudgetNode, sizeOfAll } from './budget-node';
import { KINDS } from './categories';
import { type ChangedPart, changedParts, previewRevert } from './changes';
import { hasEditor, runs, send } from './editor';
import type { ViewProps } from './props';

const BUILT_IN_ICONS: Record<ReportBuiltIn['kind'], string> = {
  tool: KINDS.tool.icon,
  skill: KINDS.skill.icon,
  subagent: KINDS.subagent.icon,
  prompt: 'note',
};

interface Context extends ViewProps {
  bucket: 'resident' | 'onDemand';
  /** By kind and name, and for the host's own by the name of each part. */
  switchables: Map<string, Switchable>;
  changed: ChangedPart[];
}

export function itemNodes(view: ViewProps, items: readonly ReportItem[], bucket: Context['bucket']): BudgetNode[] {
  const choices = bucket === 'resident' ? view.editor?.choices : undefined;
  const switchables = new Map(
    choices?.switchables.flatMap((each) =>
      [each.name, ...(each.parts ?? [])].map((name) => [`${each.kind}:${name}`, each]),
    ),
  );
  const context = { ...view, bucket, switchables, changed: changedParts(choices?.changes) };
  return groupsOf(items, bucket).map((group) => groupNode(group, context));
}

function groupNode(group: Group, context: Context): BudgetNode {
  const { key, label, kind, tokens, items } = group;
  const [first] = items as [ReportItem];
  if (kind === 'plugin') return pluginNode(group, context);
  if (isSingle(group)) return { ...leafNode(first, 0, context), ...(kind === 'hook' && { key }) };
  const children = items.map((item, index) => leafNode(item, index, context));
  const node = { key, label, ...KINDS[kind], tokens, children };
  if (kind === 'skill' && context.bucket === 'resident' && !first.plugin && context.editor?.choices.canConvertSkills)
    return {
      ...node,
      action: { icon: 'references', label: t`Convert skills to pointers…`, run: runs('convertSkills') },
    };
  if (kind === 'subagent' && context.switchables.has(`subagent:${first.name}`))
    return { ...node, action: pickerAction('subagent', t`Switch off subagents…`) };
  if (kind !== 'tool') return node;
  const gateway = context.report.servers.find(({ name }) => name === first.server)?.behind;
  const aside = gateway ? t`behind “${gateway}”` : first.observed && ageOfObservation(first.observed);
  return { ...node, icon: 'server', aside, action: openAction(first) };
}

/** It takes the colour of what costs most in it. */
function pluginNode(group: Group, context: Context): BudgetNode {
  const { key, label, tokens } = group;
  const plugin = context.report.plugins?.find(({ name }) => name === label);
  const children = groupsWithin(group, context.bucket)
    .map((inner) => groupNode(inner, context))
    .map((node) => ({ ...node, key: `${key}:${node.key}` }));
  const isComplete = plugin?.complete !== false;
  return {
    key,
    label,
    aside: isComplete ? t`plugin` : t`plugin, incomplete`,
    icon: 'extensions',
    category: children[0]!.category,
    tokens: tokens === 0 ? t`not measured` : tokens,
    why: t`All that this plugin brings.`,
    action: context.switchables.has(`plugin:${label}`)
      ? pickerAction('plugin', t`Switch off “${label}”…`, label)
      : plugin && openAction(plugin),
    children,
  };
}

function leafNode(item: ReportItem, index: number, context: Context): BudgetNode {
  const { kind, name, server, file, line = 1, why, observed, isUnmeasured, parts } = item;
  return {
    key: `${kind}:${server}:${file ?? index}:${name}`,
    ...(kind === 'instructions' && name === file
      ? nameAndFolder(name)
      : { label: name, aside: observed && ageOfObservation(observed) }),
    ...KINDS[kind],
    tokens: isUnmeasured ? t`not measured` : item[context.bucket],
    why,
    source: file === undefined ? undefined : { file, line },
    action: actionOf(item, context),
    children: parts && builtInNodes(parts, context),
  };
}

/** As in the editor's own lists, so that a narrow row cuts the folder and not the file's name. */
function nameAndFolder(file: string): Pick<BudgetNode, 'label' | 'aside'> {
  const slash = file.lastIndexOf('/');
  return { label: file.slice(slash + 1), aside: file.slice(0, Math.max(slash, 0)) };
}

function actionOf({ kind, isUnmeasured }: ReportItem, { editor, report, switchables }: Context): BudgetNode['action'] {
  if (editor && (isUnmeasured || kind === 'unexplained'))
    return { icon: 'verified', label: t`Verify against the host`, run: runs('verify') };
  const canTrim = kind === 'baseline' && [...switchables.values()].some((each) => each.kind === 'built-in');
  return canTrim ? pickerAction('built-in', t`Switch off parts of ${report.hostLabel}…`) : undefined;
}

function pickerAction(kind: Switchable['kind'], label: string, name?: string): BudgetNode['action'] {
  return { icon: 'circle-slash', label, run: () => send({ type: 'switch-off', kind, name }) };
}

export function revertAction(part: ChangedPart): BudgetNode['action'] {
  return { icon: 'discard', label: `${revertLabel(part)}: ${part.subject}`, run: () => previewRevert(part) };
}

function builtInNodes(parts: readonly ReportBuiltIn[], { switchables, changed }: Context): BudgetNode[] {
  const labels = Object.entries(builtInLabels()) as [ReportBuiltIn['kind'], string][];
  return labels.flatMap(([kind, label]) => {
    const look = { category: 'host', icon: BUILT_IN_ICONS[kind] } as const;
    const children = parts
      .filter((part) => part.kind === kind)
      .map(({ name, resident, off }): BudgetNode => {
        const loss = switchables.get(`built-in:${name}`)?.detail;
        const change = changed.find((part) => part.kind === 'built-in' && part.subject === name);
        const usual = t`Part of the host itself, sent with every request.`;
        return {
          ...look,
          key: `built-in:${kind}:${name}`,
          label: name,
          tokens: off === undefined ? resident : t`off`,
          why: off ?? (loss ? paragraphOf([usual, t`If you switch it off: ${loss}`]) : usual),
          action: off !== undefined && change ? revertAction(change) : undefined,
        };
      });
    return children.length > 0
      ? [{ ...look, key: `built-in:${kind}`, label, tokens: sizeOfAll(children), children }]
      : [];
  });
}

function openAction({ file, line = 1 }: { file?: string; line?: number }): BudgetNode['action'] {
  if (!hasEditor || file === undefined) return undefined;
  return { icon: 'go-to-file', label: t`Open ${file}`, run: () => send({ type: 'open', file, line }) };
}
