import type { ServerStatus } from '../../budget/server-status';
import { Refusal } from '../../files/files';
import { counted, listOf } from '../../formats/words';
import { shortPath } from '../../hosts/common/reader';
import type { Place } from '../../hosts/host';

/** A host's switches go by name, and it does not know the name of a server behind a gateway. */
export function refuseIfBehindGateway(place: Place, { name, behind, source }: ServerStatus): void {
  if (behind) throw new Refusal(`“${name}” is behind “${behind}”. Change its entry or its \`except\` list in ${shortPath(place, source.file)}, then apply refresh-gateway.`);
}

/** What goes with a server, for "The agent loses". */
export function toolsOf({ name, catalog, gateway }: ServerStatus): string {
  const behind = Object.keys(gateway?.definitions?.servers ?? {}).map((server) => `“${server}”`);
  return behind.length > 0 ? `every server behind “${name}”: ${listOf(behind)}` : `${catalog ? `the ${counted(catalog.tools.length, 'tool')}` : 'the tools'} of “${name}”`;
}
