import path from 'node:path';
import type { Session } from '../budget/scan';
import { exists, type Files } from '../files/files';
import { Overlay } from '../files/overlay';
import type { Workspace } from '../fixes/fix';
import { BOM } from '../formats/text';
import { findingsFor } from '../rules';
import type { Policy } from '../rules/policy';
import type { Finding } from '../rules/rule';
import { PROJECT_FILE } from './project-file';
import { SNAPSHOT_FILE } from './snapshot-file';
import { keyOf, seenFrom } from './workspace';

export interface ViewSources {
  disk: Files;
  open(files: Files): Workspace;
  /** Undefined for a file that is missing or cannot be read. */
  savedText(file: string): string | undefined;
  policyOf(session: Session): Policy;
}

/** The workspace as it is saved, and with the unsaved buffers over it. Each is made when it is asked for, and dropped when what it comes from changes. */
export class Views {
  private readonly buffers = new Map<string, string>();
  private savedView?: Workspace;
  private editedView?: Workspace;
  private readonly findings = new Map<Session, Finding[]>();

  constructor(private readonly sources: ViewSources) {}

  get saved(): Workspace {
    return (this.savedView ??= this.sources.open(this.sources.disk));
  }

  get edited(): Workspace {
    return (this.editedView ??= this.buffers.size > 0 ? this.withBuffers() : this.saved);
  }

  get unsavedFiles(): string[] {
    return [...this.buffers.keys()];
  }

  findingsOf(session: Session): Finding[] {
    if (!this.findings.has(session)) this.findings.set(session, findingsFor(seenFrom(this.edited, keyOf(session)), this.sources.policyOf(session)));
    return this.findings.get(session)!;
  }

  /** Says whether any host in use reads the file. */
  setBuffer(file: string, text: string | null): boolean {
    const { disk } = this.sources;
    const real = disk.realPath(file);
    const matters = isOurs(file) || [this.saved, this.editedView].some((view) => view?.inUse.some((session) => view.scan(session).seen.pathsTo(real).length > 0));
    if (text === null) this.buffers.delete(file);
    else this.buffers.set(file, text);
    // A fix may edit a file that no host reads, so the view follows every buffer.
    this.editedView = undefined;
    if (matters) this.findings.clear();
    return matters;
  }

  forget(): void {
    this.savedView = undefined;
    this.editedView = undefined;
    this.findings.clear();
  }

  private withBuffers(): Workspace {
    const { disk } = this.sources;
    const overlay = new Overlay(disk);
    // An editor hides a file's BOM, and writes it again on saving.
    for (const [file, text] of this.buffers) overlay.write(file, (this.sources.savedText(file)?.startsWith(BOM) ? BOM : '') + text);
    // Sessions follow from our own files and from which files exist. While those are as saved, the saved view's scans can be reused.
    const hasSameSessions = this.unsavedFiles.every((file) => !isOurs(file) && exists(disk, file));
    return hasSameSessions ? this.saved.over(overlay) : this.sources.open(overlay);
  }
}

function isOurs(file: string): boolean {
  return [PROJECT_FILE, SNAPSHOT_FILE].includes(path.basename(file));
}
