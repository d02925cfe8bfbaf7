import { t } from '@vscode/l10n';
import type { Workspace } from '../../budget/workspace';
import { cached } from '../../cache/cache';
import { succeeds, writeEdits } from '../../files/apply';
import { Disk } from '../../files/disk';
import { isInside, portablePath, Refusal } from '../../files/files';
import { describeRecovery } from '../../files/recovery';
import type { IsRebuilt, Undone } from '../../files/undo';
import { fixMenu } from '../../fixes/menu';
import { editsOfAll, effectOf, type Plan, planFix, tryPlan, withReceipts } from '../../fixes/plan';
import { isRefreshed } from '../../fixes/pointer/pointer-files';
import { refreshPointers } from '../../fixes/refresh-pointers';
import { offer, offersByReach } from '../../rules/rule';
import type { ChangeList } from '../changes/change-report';
import { changesIn, withFirstRequests, withShaping } from '../changes/changes';
import type { Conversations } from '../conversations/conversations';
import { previewOf } from '../report/preview';
import type { FixRequest, Offer, Preview, SessionKey } from '../report/report';
import type { LiveWorkspace } from '../workspace/live-workspace';
import { withSelectedSession } from '../workspace/open-workspace';
import { buildSearchIndexes, usesSearchIndex } from './search-indexes';
import { type Suggestions, suggestionsFor, unusedOffers } from './suggestions';

/** Pricing, previewing, applying and undoing fixes. */
export interface FixRequests {
  /** What a fix would be called and would save. Throws a `Refusal` that says why if it cannot be offered. */
  assess(request: FixRequest): Pick<Plan, 'title' | 'effect'>;
  /** Those of the requests that would not be refused, priced. */
  offers(requests: FixRequest[]): Offer[];
  /** The ways in which a switch can be set: for this project, and for everywhere. */
  reaches(request: FixRequest): Offer[];
  /** What is worth doing, by the findings and by the use that was last read. */
  suggestions(): Suggestions;
  /** Those of the suggestions that come from that use alone. */
  unusedOffers(): Offer[];
  /** The fixes that work for one server. */
  serverFixes(name: string): FixRequest['id'][];
  changes(): Promise<ChangeList>;
  /** The resident total now, and with these fixes applied one after another. */
  residentWith(requests: FixRequest[]): { before: number; after: number };
  /** Only the latest preview can be applied. */
  preview(request: FixRequest, session?: SessionKey): Preview;
  /** The unsaved buffers that the previewed fix would write over. */
  buffersInTheWay(token: string): string[];
  /** Writes exactly the edits that were previewed, and returns the id by which to undo them. */
  apply(token: string): string | undefined;
  /** The unsaved buffers that undoing this fix, or else the last one, would write over. */
  buffersInTheWayOfUndo(id?: string): string[];
  /** Takes back the fix with this id, or else the last one. */
  undo(options?: { skip?: boolean; id?: string }): Undone;
  /** What this start did about fixes whose process had died part-way, in words for the user. */
  recoveries(): string[];
  /** Rebuilds stale pointer indexes from the saved skills. An index is derived, so this is not a step to undo. */
  refreshIndexes(): void;
}

/** Also deals with the fixes that a crash left half written, before anything reads the workspace. */
export function fixRequests(live: LiveWorkspace, conversations: Conversations): FixRequests {
  const { views, disk } = live;
  const recovered = live.undoHistory().recover();
  live.undoHistory().expire();
  let previewed: { token: string; plan: Plan } | undefined;
  let lastIndexed: Workspace | undefined;

  function previewedPlan(token: string): Plan {
    if (previewed?.token !== token) throw new Refusal(t`This preview is out of date. Open the fix again.`);
    return previewed.plan;
  }

  function unsavedAmong(realPaths: readonly string[]): string[] {
    const wanted = new Set(realPaths);
    return views.unsavedFiles.filter((file) => wanted.has(disk.realPath(file)));
  }

  return {
    assess(request) {
      const { title, effect } = planFix(views.edited, request);
      return { title, effect };
    },

    offers: (requests) => requests.flatMap((request) => offer(views.edited, request)),

    reaches: (request) => offersByReach(views.edited, request),

    suggestions() {
      const { selected } = views.edited;
      return suggestionsFor(views.edited, views.findingsOf(selected).priced(), live.policyOf(selected).budget);
    },

    unusedOffers: () => unusedOffers(views.edited),

    serverFixes: (name) => cached(workingFixesOf, views.edited, name),

    changes: async () =>
      withShaping(await withFirstRequests(changesIn(views.edited), conversations), views.edited, conversations),

    residentWith(requests) {
      const workspace = views.edited;
      return effectOf(workspace, workspace.selected, editsOfAll(workspace, requests));
    },

    preview(request, session) {
      const workspace = withSelectedSession(views.edited, session);
      const planned = planFix(workspace, request);
      const plan = { ...planned, edits: withReceipts(workspace, planned), changes: [] };
      previewed = { token: crypto.randomUUID(), plan };
      return previewOf(workspace, live.place, plan, previewed.token);
    },

    buffersInTheWay: (token) => unsavedAmong(previewedPlan(token).edits.map(({ file }) => file)),

    apply(token) {
      const { title, edits } = previewedPlan(token);
      const id = edits.length > 0 ? live.undoHistory().commit(title, edits) : undefined;
      previewed = undefined;
      live.reread();
      if (edits.some(({ file }) => usesSearchIndex(file))) buildSearchIndexes(views.saved, live.machine.cacheFolder);
      return id;
    },

    buffersInTheWayOfUndo: (id) => unsavedAmong(live.undoHistory().pendingFiles(id)),

    undo({ skip = false, id } = {}) {
      const history = live.undoHistory();
      const isRebuilt: IsRebuilt = (edit, current) => isRefreshed(new Disk(), edit, current);
      const { title, files } = skip ? history.skip() : history.undo(isRebuilt, id);
      live.reread();
      const root = disk.realPath(live.root);
      return { title, files: files.map((file) => (isInside(root, file) ? portablePath(root, file) : file)) };
    },

    recoveries: () => recovered.map(describeRecovery),

    refreshIndexes() {
      // Typing leaves the saved view as it is, and so cannot make an index stale.
      if (views.saved === lastIndexed) return;
      for (const scope of ['project', 'user'] as const) {
        const edits = tryPlan(views.saved, { id: refreshPointers.id, scope })?.edits;
        if (!edits) continue;
        // A failure leaves the index stale, which a finding reports.
        succeeds(() => writeEdits(edits));
        live.reread();
      }
      lastIndexed = views.saved;
    },
  };
}

function workingFixesOf(workspace: Workspace, server: string): FixRequest['id'][] {
  const linked = fixMenu().fixes.filter(({ serverLink }) => serverLink);
  return linked.map(({ id }) => id).filter((id) => tryPlan(workspace, { id, only: [server] }));
}
