import { t } from '@vscode/l10n';
import { activeServers } from '../budget/server-status';
import type { ServerStatus } from '../budget/server-status';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import type { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { listOf, quotedList } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import { eachHeavyServer } from './fit/candidates';
import { defineFix, type LazyNote, type Note } from './fix';
import { ONLY } from './options';
import { lossOf, refuseIfBehindGateway } from './servers/behind-gateway';
import { switchNotes } from './servers/switch-notes';
import { mentionFinder } from './servers/mentions';
import { reachesOtherProjects } from './user-wide';

/** Turns servers off with the host's own switch. Their entries stay, for other hosts and other projects. */
export const disableServer = defineFix({
  id: 'disable-server',
  summary: 'switch off the servers named in --only, keeping their entries',
  risk: 'loss',
  options: { only: ONLY },
  editor: () => ({ serverAction: { order: 4 }, serverLink: { order: 4, label: t`Switch off` } }),
  fit: { rank: 7, candidates: eachHeavyServer },
  plan(workspace, { only = [] }, draft, journal) {
    const names = [...new Set(only)];
    if (names.length === 0) throw new Refusal(t`Name the server to switch off.`);
    const notes = names.flatMap((name) => {
      const own = switchOff(workspace, draft, name);
      journal.add({ kind: 'server', subject: name, action: 'switched-off' });
      return own;
    });
    return {
      title:
        names.length === 1 ? t`Switch off server ${quotedList(names)}` : t`Switch off servers ${quotedList(names)}`,
      notes: [...notes, () => switchNotes(workspace, draft)],
    };
  },
});

function switchOff(workspace: Workspace, draft: Overlay, name: string): LazyNote[] {
  const { host, place } = workspace.selected;
  const entries = (): ServerStatus[] =>
    workspace.scan(workspace.selected, draft).servers.filter((server) => server.name === name);
  const all = entries();
  if (all.length === 0) throw new Refusal(t`${host.label} has no server named “${name}” here.`);
  const [server] = activeServers(all);
  if (!server) return [{ kind: 'info', text: t`${host.label} does not load “${name}” as it is.` }];
  refuseIfBehindGateway(place, server);
  if (!host.switchServerOff) {
    throw new Refusal(
      withRemedy(
        t`${host.label} has no switch in a file that is known to turn “${name}” off. Switch it off in the editor’s list of MCP servers and mark it as off in the Context Budget panel, or delete its entry.`,
        { terminal: '--apply remove-server deletes it.' },
      ),
    );
  }
  // Switching one entry off can bring out another of the same name that it hid.
  for (let left = all.length; left > 0; left--) {
    const [next] = activeServers(entries());
    if (next) host.switchServerOff(draft, place, next);
  }
  if (activeServers(entries()).length > 0) {
    throw new Refusal(
      t`${host.label} would still load “${name}”, because it ignores this project’s settings or a stronger one overrules them. Switch it off in ${shortPath(place, server.source.file)}.`,
    );
  }
  const file = shortPath(place, server.source.file);
  return [
    {
      kind: 'info',
      text: reachesOtherProjects(workspace, draft.edits())
        ? t`Switches “${name}” off for ${host.label} in all your projects. Its entry stays in ${file}.`
        : t`Switches “${name}” off for ${host.label} in this project. Its entry stays in ${file}.`,
    },
    { kind: 'warning', text: lossOf(server) },
    () => mentionNotes(workspace, server),
  ];
}

function mentionNotes(workspace: Workspace, server: ServerStatus): Note[] {
  const mentions = mentionFinder(workspace)(server);
  if (mentions.length === 0) return [];
  return [{ kind: 'warning', text: t`Its tools are named in ${listOf(mentions, 3)}. Those mentions are not changed.` }];
}
