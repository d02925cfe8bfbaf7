// No host is left to fill in an entry's variables, so they are rewritten as `${NAME}`,
// which the `tools` command reads from its environment.
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Workspace } from '../../budget/workspace';
import { Refusal } from '../../files/files';
import { mapValues } from '../../formats/values';
import { launchOf, type ServerDefinition } from '../../gateway/definitions';
import { withFolders } from '../../gateway/folder-variables';
import { fingerprintOf } from '../../servers/identity';
import { type Launch, mapLaunch } from '../../servers/launch';
import type { PortableServer } from '../gateway/portable';

const PREFIXED = /\$?\{env:(\w+)\}/g;
const BARE = /\$([A-Za-z_]\w*)/g;
const TEMPLATE = /\$\{(\w+)/g;

export interface Templated {
  /** Only how it is started or reached. */
  launch: ServerDefinition;
  /** What the shell must supply. */
  variables: string[];
}

/**
 * Takes the spelling that starts exactly what the host would.
 * Variables that are not set here get a stand-in for that comparison.
 */
export function templatesOf(workspace: Workspace, { server, definition }: PortableServer): Templated {
  const { selected, files } = workspace;
  const {
    env,
    home,
    roots: [root],
  } = selected.place;
  const builtIn = withFolders({}, root, home);
  // Hosts with the prefix take an unset variable as empty.
  const common = (text: string): string =>
    fromWorkspaceFolder(root, text).replace(
      PREFIXED,
      (_, name: string) => `\${${name}${env[name] === undefined ? ':-' : ''}}`,
    );
  const spellings = [
    mapTexts(definition, common),
    mapTexts(definition, (text) => common(text).replace(BARE, '$${$1}')),
  ];
  const variablesOf = (launch: ServerDefinition): string[] =>
    [...new Set(Array.from(JSON.stringify(launch).matchAll(TEMPLATE), ([, name]) => name!))].filter(
      (name) => !Object.hasOwn(builtIn, name),
    );

  const filled = {
    ...env,
    ...Object.fromEntries(variablesOf(spellings[1]!).map((name) => [name, env[name] ?? `unset-${name}`])),
  };
  const real = workspace
    .scan({ ...selected, place: { ...selected.place, env: filled } }, files)
    .servers.find(({ name, source }) => name === server.name && source.file === server.source.file)?.launch;
  const keyOf = (one: Launch): string => fingerprintOf(mapLaunch(one, (text) => fromWorkspaceFolder(root, text)));
  const launch =
    real && spellings.find((spelling) => keyOf(launchOf(spelling, { ...filled, ...builtIn }, root)) === keyOf(real));
  if (!launch)
    throw new Refusal(t`${selected.host.label} fills in its entry in a way that a shell’s variables cannot repeat`);
  return { launch, variables: variablesOf(launch) };
}

/** A path in the workspace as it holds on any clone. Windows takes either slash, and any case. */
function fromWorkspaceFolder(root: string, text: string): string {
  const slashed = (file: string): string => file.replaceAll(path.sep, '/');
  const fold = (file: string): string => (path.sep === '/' ? file : slashed(file).toLowerCase());
  const isInWorkspace = fold(`${text}/`).startsWith(fold(`${root}/`));
  return isInWorkspace ? `\${workspaceFolder}${slashed(text.slice(root.length))}` : text;
}

function mapTexts(
  { command, args, env, cwd, url, transport, headers }: ServerDefinition,
  change: (text: string) => string,
): ServerDefinition {
  const changed = {
    command: command && change(command),
    args: args?.map(change),
    env: env && mapValues(env, change),
    cwd: cwd && change(cwd),
    url: url && change(url),
    transport,
    headers: headers && mapValues(headers, change),
  };
  return Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== undefined));
}
