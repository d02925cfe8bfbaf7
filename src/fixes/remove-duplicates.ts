import { t } from '@vscode/l10n';
import { capabilityOf, duplicateGroups } from '../budget/duplicates';
import { type ActiveServer, activeServers, type ServerStatus } from '../budget/server-status';
import type { Workspace } from '../budget/workspace';
import { cached } from '../cache/cache';
import { Refusal, unlessRefused } from '../files/files';
import { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { quotedList } from '../formats/words';
import { unwrap } from '../servers/unwrap';
import { defineFix, type LazyNote, type Note } from './fix';
import { allowsOutside, ONLY } from './options';
import { mentionFinder } from './servers/mentions';
import { fateOf, takeOut } from './servers/take-out';

/** Leaves one entry of each server that is configured under several names. */
export const removeDuplicates = defineFix({
  id: 'remove-duplicates',
  summary: 'keep one entry of each server that is configured twice',
  risk: 'safe',
  options: { only: ONLY },
  editor: () => ({
    isPreferred: true,
    command: {
      name: 'removeDuplicates',
      label: t`Remove duplicate servers`,
      detail: t`Keeps one entry of each server that is configured twice.`,
    },
  }),
  fit: { rank: 1, candidates: () => [{}] },
  plan(workspace, request, draft, journal) {
    const { only } = request;
    const groups = duplicateGroups(workspace.scan(workspace.selected).servers);
    const unknown = only?.find((name) => !groups.flat().some((server) => server.name === name));
    if (unknown !== undefined)
      throw new Refusal(
        withRemedy(t`“${unknown}” is not a duplicate of another server.`, {
          terminal: 'To remove it anyway, use --apply remove-server.',
        }),
      );

    const removed: string[] = [];
    const notes: LazyNote[] = [];
    let firstRefusal: Refusal | undefined;
    for (const group of groups) {
      const candidates = inOrderOfRemoval(
        workspace,
        group.filter(({ name }) => only?.includes(name) ?? true),
      );
      const gone: ActiveServer[] = [];
      const refusals: Refusal[] = [];
      for (const server of candidates) {
        if (gone.length === group.length - 1) break;
        try {
          notes.push(
            ...takeOut(workspace, draft, server, { allowOutside: allowsOutside(request), harms: losesCapability }),
          );
          journal.add(fateOf(workspace, draft, server));
          gone.push(server);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          refusals.push(error);
          firstRefusal ??= error;
        }
      }
      const kept = group.filter((server) => !gone.includes(server));
      if (kept.length > 1) notes.push(...refusals.map(({ message }): Note => ({ kind: 'warning', text: message })));
      if (gone.length > 0) notes.push({ kind: 'info', text: t`The same tools stay available as “${kept[0]!.name}”.` });
      removed.push(...gone.map(({ name }) => name));
    }
    if (removed.length === 0 && firstRefusal) throw firstRefusal;
    if (removed.length === 0) return { title: t`No server is configured twice`, notes };
    return {
      title:
        removed.length === 1
          ? t`Remove duplicate server ${quotedList(removed)}`
          : t`Remove duplicate servers ${quotedList(removed)}`,
      notes,
    };
  },
});

/**
 * The most expendable first: one that can go without harm, that is the user's own (the project's copy serves
 * teammates), that is not approved, that nothing refers to, that pins no version, and that comes later.
 */
export function inOrderOfRemoval(workspace: Workspace, group: readonly ActiveServer[]): ActiveServer[] {
  if (group.length < 2) return [...group];
  const mentionsOf = mentionFinder(workspace);
  const reasonsToKeep = (server: ActiveServer): boolean[] => [
    unlessRefused(() =>
      takeOut(workspace, new Overlay(workspace.files), server, { allowOutside: false, harms: losesCapability }),
    ) === undefined,
    server.scope === 'project',
    server.isApproved === true,
    mentionsOf(server).length > 0,
    unwrap(server.launch).version !== undefined,
  ];
  const weights = new Map(
    group.map((server) => [server, reasonsToKeep(server).reduce((weight, holds) => weight * 2 + Number(holds), 0)]),
  );
  return group.toReversed().sort((a, b) => weights.get(a)! - weights.get(b)!);
}

export function losesCapability(before: readonly ServerStatus[], after: readonly ServerStatus[]): boolean {
  const remaining = new Set(activeServers(after).map((server) => cached(capabilityOf, server)));
  return activeServers(before).some((server) => !remaining.has(cached(capabilityOf, server)));
}
