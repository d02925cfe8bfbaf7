import path from 'node:path';
import { isFields } from '../formats/values';
import type { Catalog } from './catalog';
import type { Environment, Launch } from './launch';
import { MASK, withoutSecrets } from './redact';
import { secretsByName, secretsOf } from './secrets';

/** Words that a catalog is built of, or that only switch something. A variable may hold one, and it is no secret. */
const ORDINARY = /^(tools|serverName|instructions|hasResources|hasPrompts|modernOnly|name|title|description|inputSchema|type|properties|required|items|enum|default|object|array|string|number|integer|boolean|null|true|false|none)$/i;

/** A catalog for a file that is committed: without what a server may echo of this machine, and without a time, so that the same tools give the same bytes. */
export function publishable({ tools, serverName, instructions, hasResources, hasPrompts, modernOnly }: Catalog, launch: Launch, { roots: [root], home, env }: { roots: readonly [string, ...string[]]; home: string; env: Environment }): Catalog {
  const { likely } = secretsOf(launch, env);
  const shorten = (text: string, folder: string, short: string): string => (path.dirname(path.dirname(folder)) === path.dirname(folder) ? text : text.replaceAll(folder, short));
  const short = shortSecretsOf(launch, env);
  const cleanText = (text: string): string =>
    ORDINARY.test(text) ? text : short.reduce((rest, secret) => rest.replace(secret, MASK), shorten(shorten(withoutSecrets(text, likely), root, '.'), home, '~'));
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return cleanText(value);
    if (Array.isArray(value)) return value.map(clean);
    if (!isFields(value)) return value;
    const fields = new Map<string, unknown>();
    for (const [key, inner] of Object.entries(value)) {
      let name = cleanText(key);
      // Two keys can be masked alike, and both cost tokens.
      while (fields.has(name)) name += '_';
      fields.set(name, clean(inner));
    }
    return Object.fromEntries(fields);
  };
  return clean({ tools, serverName, instructions, hasResources, hasPrompts, modernOnly }) as Catalog;
}

/** Values of secret-named variables and headers that are too short to hide wherever they occur, so each matches only as a whole word. */
function shortSecretsOf(launch: Launch, inherited: Environment): RegExp[] {
  return secretsByName(launch, inherited)
    .filter((value) => value.length >= 4 && value.length < 8 && !ORDINARY.test(value))
    .map((value) => new RegExp(`(?<![A-Za-z\\d])${value.replace(/\W/g, '\\$&')}(?![A-Za-z\\d])`, 'g'));
}
