import path from 'node:path';
import type { Workspace } from '../../budget/workspace';
import { isInside } from '../../files/files';
import { type FixMenu, fixMenu } from '../../fixes/menu';
import { fullPath } from '../../hosts/common/reader';
import { SKILL_FILE } from '../../hosts/common/skill-files';
import type { Tool } from '../../servers/catalog';
import { startFolderOf } from '../folders/start-folders';
import type {
  ActionsAt,
  Choices,
  FileAnnotations,
  FileCost,
  HostKeeping,
  QuickFix,
  SessionKey,
} from '../report/report';
import type { Settings } from '../settings';
import { annotationsOnceInstalled, costOnceInstalled } from '../subject/once-installed';
import type { LiveWorkspace } from '../workspace/live-workspace';
import { withSelectedSession } from '../workspace/open-workspace';
import { actionsAt } from './actions';
import { annotationsFor, quickFixesFor } from './annotations';
import { choicesFor } from './choices';
import { fileCostOf } from './file-cost';

/** The changes that an editor tells the engine about, and what it shows in and around a file. */
export interface EditorRequests {
  configure(settings: Settings): void;
  /** From now on the host that is shown stays when the files change. Undefined while the user has chosen one. */
  keepHost(): HostKeeping | undefined;
  /** An unsaved buffer, or `null` once it is saved or closed. Says whether any figure can depend on it. */
  setBuffer(file: string, text: string | null): boolean;
  /** The tools that the editor has already listed, by server. */
  setEditorTools(tools: Record<string, Tool[]>): void;
  /**
   * Looks at the disk again and says whether anything changed.
   * The editor watches the workspace, so a poll needs only what is `outside` it.
   */
  refresh(where: 'everywhere' | 'outside'): boolean;
  /** Whether any host in use reads the file. */
  isRead(file: string): boolean;
  choices(): Choices;
  menu(): FixMenu;
  /** An open `SKILL.md` that no host in use reads gets those that it would have once installed. */
  annotations(openFiles?: string[]): FileAnnotations[];
  /** The offers of one of those annotations' findings, priced now. */
  quickFixes(session: SessionKey, offersKey: string): QuickFix[];
  /** `line` counts from 1. */
  actionsAt(file: string, line: number): ActionsAt;
  fileCost(file: string): FileCost | undefined;
  /**
   * What saving the file would add to each request.
   * It differs from a file's own change at a listing cap or when an import changes, and takes a whole scan.
   */
  unsavedChange(file: string, session: SessionKey): number;
  /** The nearest folder above the file that has config of its own. Undefined outside the workspace. */
  startFolderOf(file: string): string | undefined;
  /** The absolute path of a path in a report. */
  locate(reported: string): string;
}

export function editorRequests(live: LiveWorkspace): EditorRequests {
  const { views } = live;
  const isUninstalled = (file: string): boolean => isSkillFile(file) && !views.isRead(file);
  return {
    configure: (settings) => live.configure(settings),
    keepHost() {
      if (live.settings.host !== undefined) return undefined;
      const { selected, detection } = views.saved;
      // The open views already show this host, so they stay.
      live.settings = { ...live.settings, keptHost: selected.host.id };
      const { instead } = detection;
      return { kept: selected.host.id, instead: instead && { id: instead.id, label: instead.label } };
    },
    setBuffer: (file, text) => views.setBuffer(file, text) || isSkillFile(file),
    setEditorTools: (tools) => live.setEditorTools(tools),
    refresh: (where) => live.refresh(where),
    isRead: (file) => views.isRead(file),
    choices: () =>
      choicesFor(views.edited, live.undoHistory().hasRecords(), (session) => live.policyOf(session).budget),
    menu: fixMenu,
    annotations: (openFiles = []) => [
      ...annotationsFor(views.edited, (session) => views.findingsOf(session)),
      ...openFiles.filter(isUninstalled).map((file) => annotationsOnceInstalled(live, file)),
    ],
    quickFixes: (session, offersKey) =>
      quickFixesFor(views.findingsOf(withSelectedSession(views.edited, session).selected), offersKey),
    actionsAt: (file, line) => actionsAt(views.edited, file, line),
    fileCost: (file) =>
      fileCostOf(file, views.edited, views.saved) ?? (isUninstalled(file) ? costOnceInstalled(live, file) : undefined),
    unsavedChange: (file, session) => residentIn(views.afterSaving(file), session) - residentIn(views.saved, session),
    startFolderOf(file) {
      const root = live.settings.roots.find((each) => isInside(each, file));
      return root && startFolderOf(views.saved.files, root, file);
    },
    locate: (reported) => fullPath(live.machine.home, live.root, reported),
  };
}

function isSkillFile(file: string): boolean {
  return path.basename(file) === SKILL_FILE;
}

function residentIn(workspace: Workspace, session: SessionKey): number {
  return workspace.scan(withSelectedSession(workspace, session).selected).totals.resident;
}
