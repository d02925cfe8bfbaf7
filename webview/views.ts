// The panel's few tabs, and the views inside each.
import { t } from '@vscode/l10n';
import type { ViewProps } from './props';
import type { Tab } from './tabs';

export interface TabWithViews extends Tab {
  /** The first has the tab's own id. */
  views: Tab[];
}

export function tabsOf({ report, editor }: ViewProps): TabWithViews[] {
  const hasFolders = report.folders || editor?.choices.hasStartFolders;
  const hasPackage = report.package || (editor && report.publishes);
  const always: TabWithViews[] = [
    {
      id: 'budget',
      label: t`Budget`,
      views: [
        { id: 'budget', label: t`Buckets` },
        { id: 'largest', label: t`Largest` },
        { id: 'treemap', label: t`Treemap` },
        ...(hasFolders ? [{ id: 'folders', label: t`Folders` }] : []),
        ...(hasPackage ? [{ id: 'package', label: t`Package` }] : []),
      ],
    },
    {
      id: 'fixes',
      label: report.capture ? t`Findings` : t`Fixes`,
      count: report.findings.length,
      views: [
        { id: 'fixes', label: t`Suggested` },
        ...(editor ? [{ id: 'changes', label: t`Changes`, count: editor.choices.changes.changes.length }] : []),
      ],
    },
    { id: 'servers', label: t`Servers`, count: report.servers.length, views: [{ id: 'servers', label: t`Servers` }] },
  ];
  if (report.capture) return always;
  return [
    ...always,
    {
      id: 'conversation',
      label: t`Conversation`,
      views: [
        { id: 'conversation', label: t`Timeline` },
        { id: 'use', label: t`Use` },
      ],
    },
    { id: 'hosts', label: t`Hosts`, views: [{ id: 'hosts', label: t`Hosts` }] },
  ];
}
