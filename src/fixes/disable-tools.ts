import { t } from '@vscode/l10n';
import { loadedServers } from '../budget/server-status';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import type { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { groupBy } from '../formats/values';
import { counted, listOf, quotedList } from '../formats/words';
import type { Journal } from './changes/journal';
import { defineFix, type Note } from './fix';
import { ONLY } from './options';
import { refuseIfBehindGateway } from './servers/behind-gateway';
import { type NamedTool, namedTool } from './servers/named-tools';
import { switchNotes } from './servers/switch-notes';
import { switchEachOff } from './servers/tool-switches';

/**
 * Turns single tools off with a switch that takes them out of the request.
 * A permission that only refuses the call saves nothing.
 */
export const disableTools = defineFix({
  id: 'disable-tools',
  summary: 'switch off the tools named in --only, each as server/tool',
  risk: 'loss',
  options: { only: ONLY },
  plan(workspace, { only = [] }, draft, journal) {
    if (only.length === 0)
      throw new Refusal(withRemedy(t`Name the tools to switch off.`, { terminal: 'Write each as “server/tool”.' }));
    const { host } = workspace.selected;
    if (!host.switchToolsOff)
      throw new Refusal(
        t`${host.label} keeps its switches for single tools in its own interface, not in a file. Untick the tools there.`,
      );
    const servers = workspace.scan(workspace.selected, draft).servers;
    const before = sentTools(workspace, draft);
    const named = only.map((written) => ({ written, found: namedTool(host, servers, written) }));
    for (const { found } of named) if (found) refuseIfBehindGateway(workspace.selected.place, found.server);
    const wanted = new Map(
      named.flatMap(({ found }) =>
        found && before.has(keyOf(found.server.name, found.tool))
          ? [[keyOf(found.server.name, found.tool), found]]
          : [],
      ),
    );
    const notes = [...groupBy([...wanted.values()], ({ server }) => server.name)].flatMap(([name, tools]) =>
      switchOff(workspace, draft, journal, name, tools),
    );
    refuseUnlessExact(workspace, before, sentTools(workspace, draft), wanted);
    const unsent = named
      .filter(({ found }) => !found || !wanted.has(keyOf(found.server.name, found.tool)))
      .map(({ written }) => written);
    if (unsent.length > 0)
      notes.push({ kind: 'info', text: t`${host.label} does not send ${quotedList(unsent, 5)} as it is.` });
    return {
      title: wanted.size > 0 ? t`Switch off ${counted(wanted.size, 'tool')}` : t`There is no tool to switch off`,
      notes: [...notes, () => switchNotes(workspace, draft)],
    };
  },
});

function switchOff(
  workspace: Workspace,
  draft: Overlay,
  journal: Journal,
  name: string,
  named: readonly NamedTool[],
): Note[] {
  const { host } = workspace.selected;
  const current = (): ReturnType<typeof loadedServers>[number] | undefined =>
    loadedServers(workspace.scan(workspace.selected, draft).servers).find((server) => server.name === name);
  const server = current()!;
  const tools = named.map(({ tool }) => tool);
  switchEachOff(workspace, draft, journal, server, tools);
  const notes: Note[] = [{ kind: 'warning', text: t`The agent loses ${listOf(tools, 5)} of “${name}”.` }];
  if (!server.toolFilter?.only && current()?.toolFilter?.only) {
    notes.push({
      kind: 'info',
      text: t`${host.label} takes a list of the tools that stay, so a tool that “${name}” gains later is off until you add it.`,
    });
  }
  if (tools.length === server.catalog.tools.length)
    notes.push({
      kind: 'info',
      text: withRemedy(t`“${name}” has no tools left but is still started.`, {
        editor: t`Switch the server off to stop that.`,
        terminal: '--apply disable-server switches all of it off.',
      }),
    });
  return notes;
}

/** Taken from the rendering, which also applies the rules that go by a tool's name on the wire. */
function sentTools(workspace: Workspace, draft: Overlay): Map<string, string> {
  const tools = workspace.scan(workspace.selected, draft).items.filter(({ kind }) => kind === 'tool');
  return new Map(tools.map(({ server = '', name }) => [keyOf(server, name), `“${server}/${name}”`]));
}

function refuseUnlessExact(
  { selected: { host } }: Workspace,
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
  wanted: ReadonlyMap<string, NamedTool>,
): void {
  const those = (test: (key: string) => boolean): string[] =>
    [...before].filter(([key]) => test(key)).map(([, label]) => label);
  const stay = those((key) => wanted.has(key) && after.has(key));
  if (stay.length > 0)
    throw new Refusal(
      t`${host.label} would still send ${listOf(stay, 5)}: another rule overrules the switch, or the switch cannot spell that name.`,
    );
  const lost = those((key) => !wanted.has(key) && !after.has(key));
  if (lost.length > 0)
    throw new Refusal(
      t`${host.label}’s switch would also take ${listOf(lost, 5)}, which it cannot tell apart by name. Add those to the list, or keep them all.`,
    );
}

function keyOf(server: string, tool: string): string {
  return JSON.stringify([server, tool]);
}
