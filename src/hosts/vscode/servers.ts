import path from 'node:path';
import { valueAt } from '../../formats/jsonc';
import { asFields, asList, asString, asStrings } from '../../formats/values';
import type { Input } from '../../servers/launch';
import type { JsonFile, Reader } from '../common/reader';
import { type Dialect, readServerMap, reportMisplacedServers, shadowByName } from '../common/server-entries';
import { readPortableFile, userServersFile } from '../copilot/servers';
import type { Scope, Server } from '../setup';
import { type EditorSettings, userFolder } from './settings';

/** In order of precedence: each folder's `.vscode/mcp.json`, each `.mcp.json`, the workspace file, the profile, Copilot's user file. */
export function readServers(reader: Reader, settings: EditorSettings): Server[] {
  const { place } = reader;
  const [firstRoot] = place.roots;
  const read = (json: JsonFile | undefined, at: string[], scope: Scope, folder: string): Server[] => {
    if (!json) return [];
    if (at.length === 0) reportMisplacedServers(reader, json, 'servers');
    const inputs = readInputs(reader, json, [...at, 'inputs']);
    return readServerMap(reader, { json, at: [...at, 'servers'], scope, folder }, dialectFor(reader, settings, folder)).map((server) => ({
      ...server,
      inputs: server.inputs.map((input) => inputs.find(({ id }) => id === input.id) ?? input),
    }));
  };
  const servers = [
    ...place.roots.flatMap((folder) => read(reader.json(path.join(folder, '.vscode/mcp.json')), [], 'project', folder)),
    ...place.roots.flatMap((folder) => readPortableFile(reader, { file: path.join(folder, '.mcp.json'), scope: 'project', folder }, [])),
    ...read(settings.workspace, ['settings', 'mcp'], 'project', firstRoot),
    ...read(reader.json(path.join(userFolder(place), 'mcp.json')), [], 'user', firstRoot),
    ...readPortableFile(reader, { file: userServersFile(reader), scope: 'user', folder: firstRoot }, []),
  ];
  const resolved = settings.get('chat.mcp.collisionBehavior') === 'suffix' ? withSuffixes(servers) : shadowByName(reader, servers, (name) => name.toLowerCase());
  return resolved.map((server) => {
    const reason = settings.get('chat.mcp.access') === 'none' ? '`chat.mcp.access` is `none`.' : place.editor?.serversOff.includes(server.name) && 'You marked it as switched off in VS Code.';
    return reason && !server.off ? { ...server, off: { state: 'disabled', reason } } : server;
  });
}

function withSuffixes(servers: readonly Server[]): Server[] {
  const uses = new Map<string, number>();
  return servers.map((server) => {
    const use = (uses.get(server.name.toLowerCase()) ?? 0) + 1;
    uses.set(server.name.toLowerCase(), use);
    return use === 1 ? server : { ...server, name: `${server.name}${use}` };
  });
}

function dialectFor(reader: Reader, settings: EditorSettings, folder: string): Dialect {
  const { home, env, roots } = reader.place;
  const predefined: Record<string, string> = { workspaceFolder: folder, workspaceRoot: folder, cwd: folder, workspaceFolderBasename: path.basename(folder), userHome: home, pathSeparator: path.sep, '/': path.sep };
  const valueOf = (name: string, argument: string | undefined): string | undefined => {
    if (argument === undefined) return Object.hasOwn(predefined, name) ? predefined[name] : undefined;
    if (name === 'env') return env[argument] ?? '';
    if (name === 'config') return asString(settings.get(argument));
    return name === 'workspaceFolder' ? roots.find((root) => path.basename(root) === argument) : undefined;
  };
  return {
    types: { stdio: 'stdio', http: 'http', sse: 'sse' },
    untypedUrl: 'http',
    reads: { cwd: true, envFile: true, nonStringEnv: true, inputs: true },
    offSwitch: 'Switch it off with “MCP: List Servers”, then mark it as off in the Context Budget panel.',
    expand: (text) => text.replace(/\$\{([^:}]+)(?::([^}]*))?\}/g, (written, name: string, argument: string | undefined) => valueOf(name, argument) ?? written),
  };
}

function readInputs(reader: Reader, json: JsonFile, at: string[]): Input[] {
  const inputs = valueAt(json.value, at);
  if (inputs !== undefined && !Array.isArray(inputs)) reader.invalid(json.sourceOf(at), 'VS Code reads `inputs` as a list of objects that each have an `id`, so these inputs are not defined.');
  return asList(inputs).map(asFields).map((input) => ({
    id: String(input.id),
    description: asString(input.description),
    password: input.password === true,
    default: asString(input.default),
    options: input.type === 'pickString' ? asStrings(asList(input.options).map((option) => asFields(option).value ?? option)) : undefined,
  }));
}
