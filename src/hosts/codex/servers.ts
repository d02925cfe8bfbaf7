import { t } from '@vscode/l10n';
import { Refusal } from '../../files/files';
import type { Overlay } from '../../files/overlay';
import { withoutBom } from '../../formats/text';
import { parseToml } from '../../formats/toml';
import { removeToml, setToml } from '../../formats/toml-edit';
import { appendToml } from '../../formats/toml-list';
import { asFields, asString, asStrings, type Fields, isFields, mapValues } from '../../formats/values';
import type { Environment } from '../../servers/launch';
import { Reader } from '../common/reader';
import { type Dialect, readServerMap, shadowByName } from '../common/server-entries';
import type { Place } from '../host';
import type { LoadedServer, LocalEntry, Server } from '../setup';
import { type Config, type Layer, merged, projectConfigFile, readConfig } from './config';

export const KEY = 'mcp_servers';
const VALID_NAME = /^[\w:@/.-]+$/;

/** Entries of one name merge key by key. The server belongs to the first file that says how to reach it, and the other files adjust it. */
export function readServers(reader: Reader, { layers }: Config): Server[] {
  const dialect: Dialect = {
    types: {},
    untypedUrl: 'http',
    reads: { cwd: true, enabled: true },
    normalize: (fields) => commonFields(fields, reader.place.env),
    ifInvalid: t`It refuses to start with such an entry.`,
    offSwitch: t('To switch it off, set `enabled = false`.'),
    expand: (text) => text,
  };
  const read = (layer: Layer, entries: unknown): Server[] => {
    const json = { ...layer, value: { [KEY]: entries } };
    return readServerMap(reader, { json, at: [KEY], scope: layer.scope, folder: reader.place.roots[0] }, dialect).map((server) => completed(reader, server));
  };
  const entryIn = (layer: Layer, name: string): Fields => asFields(asFields(layer.value[KEY])[name]);
  const servers = layers.flatMap((layer) => {
    const entries = layer.value[KEY];
    if (!isFields(entries) || layer.rejected) return read(layer, entries);
    return Object.keys(entries).flatMap((name) => {
      const naming = layers.filter((other) => !other.rejected && Object.hasOwn(asFields(other.value[KEY]), name));
      const owner = naming.find((other) => hasLaunch(entryIn(other, name))) ?? naming[0];
      if (layer === owner) return read(layer, { [name]: merged(naming.map((other) => entryIn(other, name))) });
      return hasLaunch(entryIn(layer, name)) ? read(layer, { [name]: entries[name] }) : [];
    });
  });
  return shadowByName(reader, servers);
}

/** The host does not start on an entry with no launch, so one is written for teammates who lack the user's server. It gives nothing private away. */
export function switchServerOff(draft: Overlay, place: Place, { name, scope, fields }: Server): void {
  const program = /^[\w.-]+$/.exec(asString(fields.command) ?? '')?.[0] ?? 'switched-off';
  const [key, standIn] = fields.command === undefined ? ['url', 'http://switched-off.invalid'] : ['command', program];
  editToml(draft, projectConfigFile(place.roots[0]), (text) => {
    const off = setToml(text, [KEY, name], 'enabled', false);
    return scope === 'user' ? setToml(off, [KEY, name], key, standIn) : off;
  });
}

/**
 * A list replaces those of weaker files, so the one in force is extended. A new one goes in the server's own entry:
 * in a project, an entry that only adjusts a user's server would stop the host for teammates who lack that server.
 */
export function switchToolsOff(draft: Overlay, place: Place, { name, source }: LoadedServer, tools: readonly string[]): void {
  const { layers } = readConfig(new Reader(draft, place, 'Codex'));
  const inForce = layers.find(({ rejected, value }) => !rejected && 'disabled_tools' in asFields(asFields(value[KEY])[name]));
  editToml(draft, (inForce ?? source).file, (text) => appendToml(text, [KEY, name], 'disabled_tools', tools));
}

function hasLaunch({ command, url }: Fields): boolean {
  return command !== undefined || url !== undefined;
}

function commonFields(fields: Fields, environment: Environment): Fields {
  const { command, args, env, cwd, url, http_headers: written = {} } = fields;
  const variable = (name: unknown): string | undefined => asString(environment[asString(name) ?? '']);
  const token = variable(fields.bearer_token_env_var);
  const fromEnvironment = Object.entries(mapValues(asFields(fields.env_http_headers), variable)).filter(([, value]) => value);
  const headers = isFields(written) ? { ...written, ...Object.fromEntries(fromEnvironment), ...(token && { Authorization: `Bearer ${token}` }) } : written;
  return { command, args, env, cwd, url, headers };
}

function completed(reader: Reader, server: Server): Server {
  const { name, fields, source } = server;
  const [only, except] = [fields.enabled_tools, fields.disabled_tools].map((names) => (Array.isArray(names) ? asStrings(names) : undefined));
  const flaw = server.off?.state === 'failed' ? undefined : flawOf(server);
  if (flaw) reader.invalid(source, t`Codex cannot load “${name}”: ${flaw}.`, { subject: name });
  return {
    ...server,
    off: flaw ? { state: 'failed', reason: t`Its entry is invalid: ${flaw}.` } : server.off,
    toolFilter: only || except ? { only, except } : undefined,
    remove: (draft) => editToml(draft, source.file, (text) => removeToml(text, [KEY, name])),
    writeBeside: (draft, other, entry) => editToml(draft, source.file, (text) => withEntry(text, [KEY, other], entry)),
  };
}

function withEntry(text: string, table: readonly string[], { words: [command, ...args] = [], env, timeouts }: LocalEntry): string {
  const launched = command === undefined ? text : appendToml(setToml(text, table, 'command', command), table, 'args', args);
  const timed = Object.entries(timeouts).reduce((rest, [key, value]) => setToml(rest, table, key, value), launched);
  return Object.entries(env).reduce((rest, [key, value]) => setToml(rest, [...table, 'env'], key, value), timed);
}

function flawOf({ name, fields }: Server): string | undefined {
  if (!VALID_NAME.test(name)) return t`its name has a space or another character that Codex does not accept`;
  if (fields.command !== undefined && fields.url !== undefined) return t('it has both a `command` and a `url`');
  if (typeof (fields.enabled ?? true) !== 'boolean') return t('`enabled` must be true or false');
  const notList = ['enabled_tools', 'disabled_tools'].find((key) => !Array.isArray(fields[key] ?? []));
  return notList && t`\`${notList}\` must be a list of strings`;
}

/** A file that does not parse is never rewritten, and none is left that way. */
export function editToml(draft: Overlay, file: string, change: (text: string) => string): void {
  const text = draft.read(file) ?? '';
  const { error } = parseToml(text);
  if (error) throw new Refusal(t`${file}:${error.span.line} is not valid TOML (${error.message}). Mend it first.`);
  const changed = change(text);
  if (parseToml(changed).error) throw new Refusal(t`${file} has a value where \`${KEY}\` needs a table. Mend it first.`);
  if (changed !== text) draft.write(file, withoutBom(changed).trim() === '' ? null : changed);
}
