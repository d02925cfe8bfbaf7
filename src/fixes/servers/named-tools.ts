import { t } from '@vscode/l10n';
import { isUnknown, type ServerStatus } from '../../budget/server-status';
import { Refusal } from '../../files/files';
import { withRemedy } from '../../files/surface';
import { paragraphOf, quotedList } from '../../formats/words';
import type { Host } from '../../hosts/host';
import { passes } from '../../servers/tool-filter';

export interface NamedTool {
  server: ServerStatus;
  tool: string;
}

/**
 * The tool that the user means by “server/tool”, by a tool's own name or by its name on the wire,
 * or undefined for one that is off already.
 * Either name may hold a slash, so the text is compared with the known pairs and never split.
 */
export function namedTool(host: Host, servers: readonly ServerStatus[], written: string): NamedTool | undefined {
  const known = servers.flatMap((server) => server.catalog?.tools.map(({ name }) => ({ server, tool: name })) ?? []);
  const pairOf = ({ server, tool }: NamedTool): string => `${server.name}/${tool}`;
  const named = servers.flatMap((server) =>
    [`${server.name}/`, host.toolPrefix(server.name)]
      .filter((prefix) => written.startsWith(prefix))
      .map((prefix) => ({ server, tool: written.slice(prefix.length) })),
  );
  const isOff = ({ server, tool }: NamedTool): boolean =>
    server.state === 'disabled' || (server.state === 'measured' && !passes(server.toolFilter, tool));
  const single = (matches: readonly NamedTool[]): NamedTool | undefined => {
    if (matches.length > 1)
      throw new Refusal(t`“${written}” could be ${quotedList(matches.map(pairOf))}. Name one of them.`);
    return matches[0];
  };
  const exact =
    single(known.filter((candidate) => pairOf(candidate) === written)) ??
    single(known.filter(({ tool }) => tool === written));
  if (exact) return exact;
  const onWire = known.filter(({ server, tool }) =>
    named.some((name) => name.server === server && isWireForm(name.tool, tool)),
  );
  const found = single(
    onWire.filter((candidate) => !named.some((name) => name.server === candidate.server && pairOf(name) === written)),
  );
  if (found) return found;
  const unmeasured = named.find(({ server }) => isUnknown(server) && !server.off)?.server;
  if (unmeasured) throw new Refusal(t`Measure “${unmeasured.name}” first: its tools are not known.`);
  const enabled = servers.filter(({ off }) => !off);
  const possible = named.length > 0 ? named : enabled.map((server) => ({ server, tool: written }));
  if (possible.some(isOff)) return undefined;
  const sentences = [
    withRemedy(t`${host.label} has no tool “${written}” here.`, { terminal: 'Name one as “server/tool”.' }),
  ];
  if (named.length === 0 && servers.some(isUnknown)) sentences.push(t`Some servers have not been measured.`);
  throw new Refusal(paragraphOf(sentences));
}

/** Each host has its own stand-in for the characters that its API does not accept. */
function isWireForm(wire: string, tool: string): boolean {
  return (
    wire.length === tool.length &&
    wire
      .split('')
      .every((character, index) => character === tool[index] || (/\W/.test(tool[index]!) && /[_-]/.test(character)))
  );
}
