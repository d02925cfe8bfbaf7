// Moves the servers of one config file behind that file's gateway.
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { ServerStatus } from '../../budget/server-status';
import type { Workspace } from '../../budget/workspace';
import { exists, isInside, portablePath, Refusal } from '../../files/files';
import type { Overlay } from '../../files/overlay';
import { asFields, asNumber, type Fields } from '../../formats/values';
import { digestOf } from '../../gateway/definitions';
import type { DirectTool } from '../../gateway/listing';
import { shortPath } from '../../hosts/common/reader';
import type { LocalEntry } from '../../hosts/kinds/server';
import { BUNDLE_PATH, DEFINITIONS_SUFFIX, GATEWAY_FOLDER, UPWARD_LAUNCHER } from '../../servers/gateway-launch';
import type { Note } from '../fix';
import { firstFree } from '../free-name';
import { isIgnored, isMorePrivate, isOnlyUntracked } from '../privacy';
import { withCarriers } from './carriers';
import { moveComments } from './comments';
import { definitionsIn, replaceDigest, writeBundle, writeDefinitions } from './files';
import { withRemedy } from '../../files/surface';
import { directToolsIn, keepNames, keepUnusualNames } from './names';
import { type PortableServer, TIMEOUT_SECONDS, USUAL_TIMEOUT_SECONDS } from './portable';

export interface Move {
  /** The name of its entry. */
  gateway: string;
  definitionsFile: string;
  notes: Note[];
}

/** The gateway's entry goes where the servers' entries were, so exactly the same hosts and people get it. */
export function moveBehindGateway(
  workspace: Workspace,
  draft: Overlay,
  moving: readonly [PortableServer, ...PortableServer[]],
  { index, installedCli }: { index?: boolean; installedCli?: boolean },
): Move {
  const { place } = workspace.selected;
  const [{ server: first, readers }] = moving;
  const servers = workspace.scan(workspace.selected, draft).servers;
  const existing = servers.find(({ gateway, source }) => gateway && source.file === first.source.file);
  if (existing?.off)
    throw new Refusal(
      withRemedy(t`“${existing.name}” does not start as it is.`, {
        editor: t`Refresh the gateway first, with the quick fix on its entry.`,
        terminal: 'Run “fix --apply refresh-gateway” first.',
      }),
    );
  const clash =
    existing && moving.find(({ server }) => Object.hasOwn(existing.gateway?.definitions?.servers ?? {}, server.name));
  if (clash) throw new Refusal(t`A server named “${clash.server.name}” is already behind “${existing.name}”.`);

  const folder =
    first.scope === 'user'
      ? place.home
      : (place.roots.find((root) => isInside(root, first.source.file)) ?? place.roots[0]);
  const names = new Set(
    readers.flatMap(({ session }) => workspace.scan(session, draft).servers).map(({ name }) => name.toLowerCase()),
  );
  const gateway =
    existing?.name ?? firstFree(first.scope === 'user' ? 'user-gateway' : 'gateway', (name) => names.has(name));
  const fileFor = (slug: string): string => path.join(folder, GATEWAY_FOLDER, slug + DEFINITIONS_SUFFIX);
  const definitionsFile =
    existing?.gateway?.file ??
    fileFor(firstFree(slugOf(folder, first.source.file), (slug) => exists(draft, fileFor(slug))));

  const env: Record<string, string> = {};
  const taken = Object.keys(asFields(existing?.fields.environment ?? existing?.fields.env));
  const audience = isMorePrivate(draft, place, first, definitionsFile) ? 'report' : 'consent';
  const staysAsPrivate = audience === 'consent' || first.scope === 'user' || isOnlyUntracked(draft, place, first);
  const listing = existing?.gateway ?? {};
  const listedBefore = existing ? directToolsIn(draft, definitionsFile, listing) : [];
  writeDefinitions(
    draft,
    definitionsFile,
    Object.fromEntries(
      moving.map(({ server, definition }) => [
        server.name,
        withCarriers(server.name, definition, { env, taken, audience }),
      ]),
    ),
    Object.fromEntries(moving.map(({ server, catalog }) => [server.name, catalog])),
    moving.map(({ server }) => server.source.file),
  );
  if (staysAsPrivate)
    moveComments(
      draft,
      definitionsFile,
      moving.map(({ server }) => server),
    );
  keepNames(draft, definitionsFile, listedBefore, listing);
  keepUnusualNames(draft, definitionsFile);
  const digest = digestOf(definitionsIn(draft, definitionsFile));
  const config = first.scope === 'user' ? definitionsFile : inFolder(first, portablePath(folder, definitionsFile));
  const program = installedCli ? ['context-budget'] : bundleWords(first, folder);
  const words = [...program, 'serve', '--config', config, '--digest', digest];
  if (index) words.push('--index');
  first.writeBeside?.(draft, gateway, {
    words: existing ? undefined : words,
    env,
    timeouts: longestTimeouts(moving, existing),
  });
  if (existing?.gateway?.digest) replaceDigest(draft, existing.source.file, existing.gateway.digest, digest);
  for (const { server } of moving) server.remove?.(draft);
  carryAsks(draft, gateway, directToolsIn(draft, definitionsFile, {}), moving);

  const usesBundle = existing?.gateway?.usesBundle ?? !installedCli;
  const notes: Note[] = usesBundle
    ? writeBundle(workspace, draft, folder)
    : [
        {
          kind: 'warning',
          text: t(
            'The gateway starts `context-budget` from the PATH, so everyone who uses this config must install it.',
          ),
        },
      ];
  if (Object.keys(env).length > 0)
    notes.push({
      kind: 'info',
      text: t`Variables and values that may be secret stay in ${shortPath(place, first.source.file)}, in the entry of “${gateway}”.`,
    });
  const warn = (text: string): number => notes.push({ kind: 'warning', text });
  if (existing)
    warn(
      t`“${gateway}” is already there, so whatever you have approved or trusted for it will cover these servers too.`,
    );
  if (first.scope === 'user')
    warn(
      t`Your other projects get the tools that are on here. Their own switches and rules for these servers go by name, and will no longer apply.`,
    );
  else if (
    isIgnored(draft, place, draft.realPath(definitionsFile)) &&
    !isIgnored(draft, place, draft.realPath(first.source.file))
  ) {
    warn(
      t`Git ignores ${GATEWAY_FOLDER}, but not ${shortPath(place, first.source.file)}. Change that before you commit, or teammates lose these servers.`,
    );
  }
  return { gateway, definitionsFile, notes };
}

export function carryAsks(
  draft: Overlay,
  gateway: string,
  direct: readonly DirectTool[],
  moving: readonly PortableServer[],
): void {
  for (const { server, readers } of moving) {
    for (const { guards } of readers) {
      const asked = direct
        .filter((one) => one.server === server.name && guards.asked?.includes(one.tool.name))
        .map((one) => one.name);
      if (asked.length > 0) guards.askAbout?.(draft, gateway, asked);
    }
  }
}

function bundleWords(server: ServerStatus, folder: string): string[] {
  if (server.scope === 'user') return ['node', path.join(folder, BUNDLE_PATH)];
  return server.workspaceFolder === undefined
    ? ['node', '-e', UPWARD_LAUNCHER]
    : ['node', inFolder(server, BUNDLE_PATH)];
}

function inFolder({ workspaceFolder = '.' }: ServerStatus, relative: string): string {
  return path.posix.join(workspaceFolder, relative);
}

/** One limit now holds for all. A server that set none had the host's default, so it gets a generous one. */
function longestTimeouts(
  moving: readonly PortableServer[],
  existing: ServerStatus | undefined,
): LocalEntry['timeouts'] {
  const all: Fields[] = [...moving.map(({ timeouts }) => timeouts), ...(existing ? [existing.fields] : [])];
  const limits = Object.entries(TIMEOUT_SECONDS).filter(([key]) => all.some((own) => key in own));
  return Object.fromEntries(
    limits.map(([key, unit]) => [
      key,
      Math.max(...all.map((own) => asNumber(own[key]) ?? Math.round(USUAL_TIMEOUT_SECONDS / unit))),
    ]),
  );
}

/** `.gemini/settings.json` gives `gemini`, and `.mcp.json` gives `mcp`. */
function slugOf(folder: string, file: string): string {
  const owner = path.dirname(file) === folder ? path.parse(file).name : path.basename(path.dirname(file));
  return (
    owner
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .replace(/^-|-$/g, '') || 'servers'
  );
}
