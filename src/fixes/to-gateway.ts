import { t } from '@vscode/l10n';
import { activeServers, type ServerStatus } from '../budget/server-status';
import { isInWorkspace, type Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { Overlay } from '../files/overlay';
import { bySurface } from '../files/surface';
import { groupBy, sum } from '../formats/values';
import { counted, listOf, paragraphOf, quotedList } from '../formats/words';
import { shortPath } from '../hosts/common/reader';
import { eachHeavyServer } from './fit/candidates';
import { defineFix, type Note } from './fix';
import { allowsOutside, INSTALLED_CLI, ONLY, type OptionsOf, type OptionTable } from './options';
import { type Move, moveBehindGateway } from './gateway/move';
import { type PortableServer, portableServers } from './gateway/portable';
import { gatewaySteps } from './gateway/receipt-steps';
import { flawsOfMove } from './gateway/verify';
import { mentionFinder } from './servers/mentions';

/** Less than this is not worth a process in between and a lookup before each first call. */
const LEAST_SAVING = 500;

const OPTIONS = {
  only: ONLY,
  index: { type: 'switch', flag: '--index', help: 'keep the name of every tool in the context' },
  installedCli: INSTALLED_CLI,
} satisfies OptionTable;
type Options = OptionsOf<typeof OPTIONS>;

/** Puts servers behind a gateway, so that their definitions are sent only when the agent asks. */
export const toGateway = defineFix({
  id: 'to-gateway',
  summary: 'move servers, or those named in --only, behind a gateway that sends their tools on demand',
  risk: 'trade-off',
  options: OPTIONS,
  editor: () => ({
    serverAction: { order: 2 },
    serverLink: { order: 1, label: t`Move behind a gateway` },
    command: {
      name: 'moveBehindGateway',
      label: t`Move servers behind a gateway…`,
      detail: t`Their tools are sent only when the agent asks.`,
      asks: { for: 'servers', title: t`Servers to move behind a gateway` },
    },
  }),
  fit: { rank: 3, blocksOthers: true, candidates: (workspace) => [{}, ...eachHeavyServer(workspace)] },
  plan(workspace, request, draft, journal) {
    const { host } = workspace.selected;
    const reasonsToStay = new Map<string, string>();
    const portable = portableServers(workspace);
    const candidates = chosenServers(workspace, request).flatMap((server) => {
      try {
        return [refuseUnlessWritable(workspace, request, portable(server))];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        reasonsToStay.set(server.name, error.message);
        return [];
      }
    });

    const moves: (Move & { moved: PortableServer[] })[] = [];
    for (const inFile of groupBy(candidates, ({ server }) => server.source.file).values()) {
      for (let moved: PortableServer[] = inFile; moved.length > 0;) {
        const trial = new Overlay(draft);
        const move = moveBehindGateway(workspace, trial, moved as typeof inFile, request);
        const flaws = flawsOfMove(workspace.over(draft), trial, move.gateway, moved);
        for (const [{ server }, reason] of flaws) reasonsToStay.set(server.name, reason);
        if (flaws.size === 0) {
          draft.apply(trial.edits());
          for (const one of moved) {
            const heading = { kind: 'server', subject: one.server.name, action: 'to-gateway' } as const;
            journal.add(heading, ({ after }) => gatewaySteps(workspace, after, move, one));
          }
          moves.push({ ...move, moved });
          break;
        }
        moved = moved.filter((one) => !flaws.has(one));
      }
    }

    const staying = Array.from(
      groupBy(reasonsToStay, ([, reason]) => reason),
      ([reason, same]) => {
        const names = quotedList(same.map(([name]) => name));
        return same.length === 1
          ? t`${names} stays where it is, because ${reason}.`
          : t`${names} stay where they are. For each, ${reason}.`;
      },
    );
    const moved = moves.flatMap((move) => move.moved);
    if (moved.length === 0 && staying.length > 0) throw new Refusal(paragraphOf(staying));
    if (moved.length === 0) return { title: t`There is no server to move behind a gateway`, notes: [] };
    const saves =
      workspace.scan(workspace.selected).totals.resident - workspace.scan(workspace.selected, draft).totals.resident;
    if (!request.only && saves < LEAST_SAVING)
      throw new Refusal(
        paragraphOf([
          t`A gateway would save ${host.label} fewer than ${LEAST_SAVING} tokens here, which is not worth it.`,
          ...staying,
        ]),
      );
    return {
      title: t`Move ${moved.length > 2 ? counted(moved.length, 'server') : quotedList(moved.map(({ server }) => server.name))} behind a gateway`,
      notes: [
        ...moves.flatMap((move) => notesOf(workspace, move, move.moved)),
        ...staying.map((text): Note => ({ kind: 'warning', text })),
        () => warningsOf(workspace, moved),
      ],
      ifNoSaving: t`In ${host.label} the gateway’s own tools would cost as much as those that it takes away.`,
    };
  },
});

function chosenServers(workspace: Workspace, { only }: Options): ServerStatus[] {
  const { servers, session } = workspace.scan(workspace.selected);
  if (!only)
    return activeServers(servers).filter(
      ({ gateway, behind, catalog, withheld, inputs }) =>
        !gateway && !behind && (!withheld || inputs.length > 0) && catalog?.tools.length !== 0,
    );
  return [...new Set(only)].flatMap((name) => {
    const named = servers.filter((server) => server.name === name);
    const chosen = named.find(({ off, behind }) => !off && !behind) ?? named[0];
    if (!chosen) throw new Refusal(t`${session.host.label} has no server named “${name}” here.`);
    return chosen.behind ? [] : [chosen];
  });
}

/** Its entry, and a rule for each tool that asks, must be in files that this request may change. */
function refuseUnlessWritable(workspace: Workspace, request: Options, portable: PortableServer): PortableServer {
  const isOutside = (file: string): boolean => !isInWorkspace(workspace, file) && !allowsOutside(request);
  const { server, readers } = portable;
  if (isOutside(server.source.file)) {
    const file = shortPath(workspace.selected.place, server.source.file);
    throw new Refusal(
      bySurface({
        editor: t`your other projects use ${file} too`,
        terminal: `your other projects use ${file} too. Add --scope all to change it`,
      }),
    );
  }
  if (request.scope === 'user' && server.scope !== 'user')
    throw new Refusal(
      bySurface({
        editor: t`it belongs to the project, and only your own files were to change`,
        terminal: 'it belongs to the project, which --scope user leaves out',
      }),
    );
  for (const { session, guards } of readers) {
    const { asked = [], askAbout } = guards;
    if (asked.length === 0) continue;
    const { label } = session.host;
    const tools = listOf(asked, 3);
    if (!askAbout) throw new Refusal(t`${label} must always ask before ${tools}, and that rule cannot be carried over`);
    const trial = new Overlay(workspace.files);
    // One tool shows which file the rules go into.
    askAbout(trial, 'gateway', asked.slice(0, 1));
    const outside = trial.edits().find(({ file }) => isOutside(file));
    if (!outside) continue;
    const file = shortPath(session.place, outside.file);
    throw new Refusal(
      bySurface({
        editor: t`${label} must always ask before ${tools}, and that rule would have to go into ${file}, outside the workspace`,
        terminal: `${label} must always ask before ${tools}. Add --scope all to carry that rule over in ${file}`,
      }),
    );
  }
  return portable;
}

function notesOf(
  { selected: { place } }: Workspace,
  { gateway, definitionsFile, notes }: Move,
  moved: readonly PortableServer[],
): Note[] {
  const asked = moved.flatMap(({ server, definition }) =>
    (definition.ask ?? []).map((tool) => `${server.name}.${tool}`),
  );
  const limited = moved
    .filter(({ definition }) => definition.only ?? definition.except)
    .map(({ server }) => server.name);
  const file = shortPath(place, definitionsFile);
  const names = quotedList(moved.map(({ server }) => server.name));
  const tools = counted(
    sum(moved, ({ catalog }) => catalog.tools.length),
    'tool',
  );
  const stillAsked =
    asked.length === 1
      ? t`${listOf(asked)} stays in the request, under a new name and a new rule to always ask.`
      : t`${listOf(asked)} stay in the request, under a new name and a new rule to always ask.`;
  const texts = [
    moved.length === 1
      ? t`Moves ${names} to ${file}. The agent finds and calls its ${tools} through “${gateway}”.`
      : t`Moves ${names} to ${file}. The agent finds and calls their ${tools} through “${gateway}”.`,
  ];
  if (limited.length > 0)
    texts.push(
      t`The tools of ${quotedList(limited)} that are off stay off, for everyone who uses this gateway, also where the rule was only yours. From now on \`only\` and \`except\` in ${file} decide that.`,
    );
  if (asked.length > 0) texts.push(stillAsked);
  return [...texts.map((text): Note => ({ kind: 'info', text })), ...notes];
}

function warningsOf(workspace: Workspace, moved: readonly PortableServer[]): Note[] {
  const { host } = workspace.selected;
  const mentionsOf = mentionFinder(workspace);
  const mentions = [...new Set(moved.flatMap(({ server }) => mentionsOf(server)))];
  const withExtras = moved
    .filter(
      ({ catalog, definition }) =>
        catalog.hasPrompts || (catalog.hasResources && !definition.except?.includes('resources/read')),
    )
    .map(({ server }) => server.name);
  const approvals = host.hasEditorSwitches
    ? t`Approvals go by a tool’s name, so ${host.label} may ask anew, for reading and for other calls apart. What cannot be read from here does not carry over: tools that are unticked in ${host.label} itself, or a teammate’s own rules.`
    : t`Approvals go by a tool’s name, so ${host.label} may ask anew, for reading and for other calls apart. What cannot be read from here does not carry over: rules on a command line or in managed settings, or a teammate’s own.`;
  const texts = [approvals];
  if (mentions.length > 0)
    texts.push(t`The tools’ old names are in ${listOf(mentions, 3)}. Those mentions are not changed.`);
  if (withExtras.length > 0)
    texts.push(
      t`The agent still reaches the resources and prompts of ${quotedList(withExtras)}, but they leave ${host.label}’s own menus.`,
    );
  return texts.map((text) => ({ kind: 'warning', text }));
}
