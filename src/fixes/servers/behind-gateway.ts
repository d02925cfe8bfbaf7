import { t } from '@vscode/l10n';
import type { ServerStatus } from '../../budget/server-status';
import { Refusal } from '../../files/files';
import { withRemedy } from '../../files/surface';
import { counted, quotedList } from '../../formats/words';
import { shortPath } from '../../hosts/common/reader';
import type { Place } from '../../hosts/place';

/** A host's switches go by name, and it does not know the name of a server behind a gateway. */
export function refuseIfBehindGateway(place: Place, { name, behind, source }: ServerStatus): void {
  if (behind)
    throw new Refusal(
      withRemedy(
        t`“${name}” is behind “${behind}”. Change its entry or its \`except\` list in ${shortPath(place, source.file)}.`,
        {
          editor: t`Then refresh the gateway, with the quick fix in that file.`,
          terminal: 'Then run “fix --apply refresh-gateway”.',
        },
      ),
    );
}

/** Says what goes with a server. */
export function lossOf({ name, catalog, gateway }: ServerStatus): string {
  const behind = Object.keys(gateway?.definitions?.servers ?? {});
  if (behind.length > 0) return t`The agent loses every server behind “${name}”: ${quotedList(behind)}.`;
  return catalog
    ? t`The agent loses the ${counted(catalog.tools.length, 'tool')} of “${name}”.`
    : t`The agent loses the tools of “${name}”.`;
}
