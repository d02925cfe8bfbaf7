import path from 'node:path';
import { t } from '@vscode/l10n';
import { structuredPatch } from 'diff';
import type { Session } from '../../budget/session';
import type { Workspace } from '../../budget/workspace';
import type { FileEdit } from '../../files/overlay';
import { isReceiptFile } from '../../fixes/changes/receipt-files';
import { effectOf, notesOf, type Plan } from '../../fixes/plan';
import { withoutBom } from '../../formats/text';
import { counted } from '../../formats/words';
import { shortPath } from '../../hosts/common/reader';
import { SKILL_FILE } from '../../hosts/common/skill-files';
import { folderName, type Place } from '../../hosts/place';
import { clipToBytes } from '../../search/clip';
import { redactText, withoutSecrets } from '../../servers/redact';
import { redactFile } from '../../servers/redact-file';
import { secretsOf } from '../../servers/secrets';
import { isEstimated } from './build-report';
import type { Preview } from './report';

const CONTEXT_LINES = 2;
/** A generated file is data, and its first lines show what it is. */
const GENERATED_LINES = 8;
const GENERATED_WIDTH = 160;
const GENERATED = /^(index\.tsv|pointer\.json)$|\.(cjs|tools\.json)$/;

export function previewOf(workspace: Workspace, place: Place, plan: Plan, token: string): Preview {
  const { selected, inUse, files } = workspace;
  const labelOf = ({ host, place: start }: Session): string =>
    inUse.filter((other) => other.host === host).length > 1 ? t`${host.label} in ${folderName(start)}` : host.label;
  const others = inUse
    .filter((session) => session !== selected)
    .map((session) => ({ ...effectOf(workspace, session, plan.edits), hostLabel: labelOf(session) }));
  const realPlace = {
    home: files.realPath(place.home),
    roots: place.roots.map((root) => files.realPath(root)) as [string],
  };
  const secrets = knownSecrets(workspace);
  return {
    token,
    request: plan.request,
    title: plan.title,
    risk: plan.risk,
    fit: plan.fit,
    extra: plan.extra?.(),
    notes: notesOf(plan),
    estimated: isEstimated(workspace.scan(selected)),
    effects: [{ ...plan.effect, hostLabel: labelOf(selected) }, ...others],
    receipts: plan.edits.filter(({ file }) => isReceiptFile(file)).map(({ file }) => shortPath(realPlace, file)),
    files: plan.edits
      .filter(({ file }) => !isReceiptFile(file))
      .toSorted((a, b) => readingOrderOf(a) - readingOrderOf(b))
      .map((edit) => ({
        file: shortPath(realPlace, edit.file),
        change: changeOf(edit),
        diff: diffOf(edit, secrets),
      })),
  };
}

/**
 * What the user has written comes first, then new files, then the one-line edits that can be one for each skill,
 * and last generated data.
 */
function readingOrderOf({ file, before }: FileEdit): number {
  if (GENERATED.test(path.basename(file))) return 3;
  if (before === null) return 1;
  return path.basename(file) === SKILL_FILE ? 2 : 0;
}

function changeOf({ before, after }: FileEdit): Preview['files'][number]['change'] {
  if (before === null) return 'created';
  return after === null ? 'deleted' : 'changed';
}

/** A server's password can also stand in an instruction file or a stored catalog, where nothing marks it as one. */
function knownSecrets(workspace: Workspace): string[] {
  return workspace.inUse.flatMap((session) =>
    workspace
      .scan(session, workspace.files)
      .servers.flatMap(({ launch, gateway }) =>
        launch && !gateway ? secretsOf(launch, session.place.env).likely : [],
      ),
  );
}

/** Both sides are redacted before they are compared, so that no line of context shows a secret either. */
function diffOf({ file, before, after }: FileEdit, secrets: readonly string[]): string {
  const isGenerated = GENERATED.test(path.basename(file));
  const redact = (text: string): string => (isGenerated ? redactText(text) : redactFile(file, text));
  const shown = (text: string | null): string =>
    text === null ? '' : withoutSecrets(redact(withoutBom(text)), secrets).replaceAll('\r\n', '\n');
  if (file.endsWith('.cjs'))
    return `  (${t`a bundled script of ${counted((after ?? before ?? '').length, 'character')}`})`;
  const { hunks } = structuredPatch('', '', shown(before), shown(after), '', '', { context: CONTEXT_LINES });
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
  if (!isGenerated || lines.length <= GENERATED_LINES) return lines.join('\n');
  const first = lines.slice(0, GENERATED_LINES).map((line) => clipToBytes(line, GENERATED_WIDTH));
  return [...first, `  (${counted(lines.length - GENERATED_LINES, 'more line')})`].join('\n');
}
