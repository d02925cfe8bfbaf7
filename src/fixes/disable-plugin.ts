import { t } from '@vscode/l10n';
import type { Scan } from '../budget/scan';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import type { Overlay } from '../files/overlay';
import { groupBy, sum } from '../formats/values';
import { counted, listOf, quotedList } from '../formats/words';
import { skillsAndCommands } from '../hosts/kinds';
import { installedPlugins } from '../hosts/kinds/plugin';
import { defineFix, type Note } from './fix';
import { ONLY, reachOf } from './options';
import { audienceNotes } from './reach-notes';
import { neverUsed, useNotes } from './use-notes';
import { switchOffWith } from './write-setting';

/** Turns plugins off with the host's own switch. They stay installed. */
export const disablePlugin = defineFix({
  id: 'disable-plugin',
  summary: 'switch off the plugins named in --only, for this project or with --scope user everywhere',
  risk: 'loss',
  options: {
    only: ONLY,
    here: {
      type: 'switch',
      flag: '--here',
      help: 'with --scope user, for this project alone, where the host keeps that switch in your own files',
    },
  },
  readsUse: true,
  editor: () => ({
    command: {
      name: 'disablePlugins',
      label: t`Switch off plugins…`,
      detail: t`Shows what each plugin costs, and whether you have used it.`,
      asks: { for: 'plugin', title: t`Plugins to switch off` },
    },
  }),
  fit: {
    rank: 8,
    savesTogether: true,
    candidates: (workspace) =>
      [...pluginWeights(workspace.scan(workspace.selected)).keys()].map((name) => ({ only: [name] })),
    prefers: (workspace, { only = [] }) => only.every((name) => neverUsed(workspace, 'plugin').includes(name)),
  },
  plan(workspace, request, draft, journal) {
    const { host, place } = workspace.selected;
    const before = workspace.scan(workspace.selected);
    const installed = installedPlugins(before.entries);
    if (!request.only?.length) throw new Refusal(t`Name the plugin to switch off.`);
    const plugins = new Set(
      request.only.map((name) => {
        const plugin = installed.find((each) => each.name === name || each.id === name);
        if (!plugin) throw new Refusal(t`${host.label} loads no plugin named “${name}” here.`);
        return plugin;
      }),
    );
    if (!host.switchboard?.plugin) throw new Refusal(t`${host.label} has no switch in a file for a plugin.`);
    const reach = request.here ? 'project' : reachOf(request);
    for (const plugin of plugins)
      switchOffWith(
        draft,
        journal,
        { kind: 'plugin', subject: plugin.name },
        host.switchboard.plugin(draft, place, plugin, reach),
      );

    const names = [...plugins].map(({ name }) => name);
    const left = pluginNames(workspace.scan(workspace.selected, draft));
    const stillOn = names.filter((name) => left.includes(name));
    if (stillOn.length > 0)
      throw new Refusal(
        t`${host.label} would still load ${quotedList(stillOn)}, because a stronger setting overrules the switch.`,
      );
    const dependents = pluginNames(before).filter((name) => !left.includes(name) && !names.includes(name));
    if (dependents.length > 0)
      throw new Refusal(
        t`${quotedList(dependents)} would go too, for want of ${quotedList(names)}. Name them all, or keep them all.`,
      );
    const listed = names.length > 2 ? counted(names.length, 'plugin') : quotedList(names);
    const subject = names.length === 1 ? t`plugin ${listed}` : listed;
    return {
      title: reach === 'user' ? t`Switch off ${subject} everywhere` : t`Switch off ${subject} in this project`,
      notes: [
        ...names.map((name) => lossNote(before, name)),
        ...useNotes(workspace, 'plugin', names),
        () => [...audienceNotes(workspace, draft), ...otherHostNotes(workspace, draft)],
      ],
    };
  },
});

/** The resident tokens of each plugin that has any, largest first. */
export function pluginWeights(scan: Scan): Map<string, number> {
  if (installedPlugins(scan.entries).length === 0) return new Map();
  const weights = Array.from(
    groupBy(
      scan.items.filter(({ plugin }) => plugin !== undefined),
      ({ plugin }) => plugin!,
    ),
    ([name, items]) => [name, sum(items, ({ resident }) => resident)] as const,
  );
  return new Map(weights.filter(([, tokens]) => tokens > 0).sort((a, b) => b[1] - a[1]));
}

function pluginNames({ entries }: Scan): string[] {
  return installedPlugins(entries).map(({ name }) => name);
}

function lossNote({ entries }: Scan, name: string): Note {
  const contents = [
    ['skill', skillsAndCommands(entries)],
    ['subagent', entries('subagent')],
    ['server', entries('server')],
    ['hook', entries('hook')],
    ['file', entries('instructions')],
  ] as const;
  const counts = contents.flatMap(([noun, all]) => {
    const { length } = all.filter(({ plugin }) => plugin === name);
    return length > 0 ? counted(length, noun) : [];
  });
  const text =
    counts.length > 0
      ? t`The agent loses all that “${name}” brings: ${listOf(counts)}.`
      : t`The agent loses all that “${name}” brings.`;
  return { kind: 'warning', text };
}

function otherHostNotes(workspace: Workspace, draft: Overlay): Note[] {
  const affected = workspace.inUse.filter(
    (session) =>
      session.host !== workspace.selected.host &&
      pluginNames(workspace.scan(session, draft)).length < pluginNames(workspace.scan(session)).length,
  );
  const labels = [...new Set(affected.map(({ host }) => host.label))];
  return labels.length > 0 ? [{ kind: 'warning', text: t`The same switch also applies to ${listOf(labels)}.` }] : [];
}
