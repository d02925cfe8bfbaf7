import { t } from '@vscode/l10n';
import type { Replay } from '../budget/replay';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { sum } from '../formats/values';
import { counted, exact } from '../formats/words';
import { RESULTS_FOLDER } from '../hooks/marks';
import { HOOK_DIALECTS } from '../hosts/hook-dialects';
import type { Host } from '../hosts/host';
import { defineFix, type Note } from './fix';
import { audienceOf, boardOf, installedHook, installHook, SHARE } from './hooks/install';

const MOST_TOOLS = 8;

/** Adds a hook that shortens large shell and MCP results before they enter the context. */
export const shapeResults = defineFix({
  id: 'shape-results',
  summary: 'add a hook that shortens large shell and MCP results, and keeps the whole where the agent can search it',
  risk: 'trade-off',
  options: { share: SHARE },
  readsResults: true,
  editor: () => ({
    command: {
      name: 'shapeResults',
      label: t`Shorten large results…`,
      detail: t`A hook shortens large tool results, and keeps the rest in a file.`,
      asks: { for: 'audience', title: t`Shorten large results` },
    },
  }),
  plan(workspace, request, draft, journal) {
    const limits = boardOf(workspace).resultLimits();
    if (!canShapeIn(workspace.selected.host)) throw new Refusal(limits);
    const isNew = canAddShaping(workspace);
    const notes = installHook(workspace, draft, journal, { id: 'shape-results', audience: audienceOf(request) });
    if (!isNew)
      return {
        title:
          draft.edits().length > 0 ? t`Update the hook that shortens results` : t`Large results are shortened already`,
        notes,
      };
    const how = t`Colour codes, redraws, repeats and JSON indentation go first. A result that is still past its limit keeps its start, its end and its errors. Files that the agent reads, diffs and edits are never changed.`;
    const store = t`The agent has to search for what was cut. The whole result is kept in ${RESULTS_FOLDER}, which only you can read and Git ignores.`;
    return {
      title: t`Shorten large results`,
      notes: [
        ...replayNotes(workspace.replay()),
        { kind: 'info', text: how },
        { kind: 'warning', text: store },
        { kind: 'info', text: limits },
        ...notes,
      ],
    };
  },
});

export function canAddShaping(workspace: Workspace): boolean {
  return canShapeIn(workspace.selected.host) && !installedHook(workspace.scan(workspace.selected), 'shape-results');
}

function canShapeIn({ id }: Host): boolean {
  return HOOK_DIALECTS[id]?.results !== undefined;
}

function replayNotes(replay: Replay | undefined): Note[] {
  if (!replay) return [];
  const { tools, conversations } = replay;
  const saved = counted(
    sum(tools, ({ before, after }) => before - after),
    'token',
  );
  const head =
    conversations === 0
      ? t`There is no recent conversation here from which to estimate the saving.`
      : t`An estimate from a replay of ${counted(conversations, 'conversation')}: the results would have been ${saved} shorter, before any search for the rest. Every later request saves that again.`;
  const rows = tools
    .slice(0, MOST_TOOLS)
    .map(
      ({ name, results, before, after }) =>
        t`${name}: ${counted(results, 'result')}, from about ${exact(before)} tokens to ${exact(after)}.`,
    );
  return [head, ...rows].map((text) => ({ kind: 'info', text }));
}
