import fs from 'node:fs';
import path from 'node:path';
import type { Observed } from '../../budget/observed';
import type { Scan } from '../../budget/scan';
import { Scanner } from '../../budget/scanner';
import type { Catalogs, CatalogSource } from '../../budget/server-status';
import type { Overrides, Session } from '../../budget/session';
import type { Workspace } from '../../budget/workspace';
import { cached } from '../../cache/cache';
import { type Files, frozen, isFolder, isInside } from '../../files/files';
import { userWideTest } from '../../fixes/user-wide';
import { detectHosts } from '../../hosts/detect';
import type { Host } from '../../hosts/host';
import type { Place } from '../../hosts/place';
import type { Problem } from '../../hosts/problem';
import { hostById, HOSTS } from '../../hosts/registry';
import { RULE_DOCS } from '../../rules';
import { overridesFor, readProject } from '../project/project-file';
import { asCommitted, readSnapshot, withSnapshot } from '../project/snapshot-file';
import type { SessionKey } from '../report/report';
import type { Machine, Settings } from '../settings';

/** What is known besides the files. */
export interface Knowledge extends Partial<Pick<Workspace, 'use' | 'replay' | 'earlierTexts'>> {
  catalogs: Catalogs;
  observedIn(scan: Scan): Observed;
  checkpoint?: () => void;
  /** On a stage, where each host has a place of its own. */
  placeFor?: (host: Host) => Place;
}

/**
 * The workspace at one moment.
 * It owns all that is cached about its files, so it is opened anew whenever the disk or a catalog changes.
 */
export function openWorkspace(
  files: Files,
  machine: Machine,
  settings: Settings,
  {
    catalogs,
    observedIn,
    use = () => undefined,
    replay = () => undefined,
    earlierTexts = () => [],
    checkpoint,
    placeFor,
  }: Knowledge,
): Workspace {
  const { roots, tokenizer, model, toolSearch, window, isHeadless } = settings;
  const whole = placeOf(machine, settings);
  const folder = startFolderIn(files, settings);
  const declared = readProject(files, { ...whole, roots: [folder] }).hosts?.flatMap((id) => hostById(id) ?? []);
  const detection = detectHosts(files, whole, {
    chosen: hostById(settings.host),
    kept: hostById(settings.keptHost),
    preferred: hostById(settings.editorHost),
    declared,
  });
  const { host: shown, inUse: usedHosts } = detection;
  // A model or a window chosen for one host means nothing to another.
  const ownOverrides = (host: Host): Overrides =>
    host === shown ? { tokenizer, isHeadless, model, toolSearch, window } : { tokenizer, isHeadless };
  const sessionOf = (host: Host, place: Place): Session => ({
    host,
    place,
    overrides: overridesFor(host, readProject(files, place), ownOverrides(host)),
  });
  const startedAt = (start: string): Place => ({ ...whole, roots: [start] });
  const placesOf = (host: Host): Place[] => {
    if (placeFor) return [placeFor(host)];
    const inRoots = host.spansRoots ? [{ ...whole }] : roots.map(startedAt);
    return roots.includes(folder) ? inRoots : [...inRoots, startedAt(folder)];
  };
  const sessions = HOSTS.flatMap((host) => placesOf(host).map((place) => sessionOf(host, place)));
  const ofShown = sessions.filter(({ host }) => host === shown);
  const selected = ofShown.find(({ place }) => place.roots[0] === settings.folder) ?? ofShown[0]!;
  const inUse = [selected, ...sessions.filter((session) => session !== selected && usedHosts.includes(session.host))];
  const isUserWide = userWideTest(files, sessions);
  // What still holds is judged on the files as they are, and not on a draft or an earlier commit.
  const observedOf = (session: Session): Observed => observedIn(opened.scan(session));
  const scannerWith = (source: CatalogSource): Scanner =>
    new Scanner({ catalogs: source, problemsOf: problemsOfOwnFiles, observedOf, checkpoint });
  const over = (view: Files, scanner: Scanner): Workspace => ({
    files: view,
    selected,
    inUse,
    sessions,
    detection,
    fixDefaults: { bare: settings.barePointer, ...settings.gateway },
    ruleIds: RULE_DOCS.map(({ id }) => id),
    scan: (session, draft = view) => scanner.scan(session, draft),
    isUserWide,
    use,
    replay,
    earlierTexts,
    over: (other) => over(frozen(other), scanner),
    asOf: (commit) => over(commit, scannerWith(asCommitted(catalogs, files))),
    asset: (name) => cached(readAsset, path.join(machine.assetFolder, name)),
  });
  const opened = over(frozen(files), scannerWith(withSnapshot(catalogs)));
  return opened;
}

/** A folder that was picked may have gone since. */
function startFolderIn(files: Files, { roots, folder }: Settings): string {
  if (folder === undefined) return roots[0];
  const isThere = roots.includes(folder) || (roots.some((root) => isInside(root, folder)) && isFolder(files, folder));
  return isThere ? folder : roots[0];
}

function problemsOfOwnFiles(files: Files, { place }: Session): Problem[] {
  return [...readProject(files, place).problems, ...readSnapshot(files, place).problems];
}

function readAsset(file: string): string {
  return fs.readFileSync(file, 'utf8');
}

export function placeOf({ home, env, platform }: Machine, { roots, editor }: Settings): Place {
  return { roots, home, env: platform === 'win32' ? caseless(env) : env, platform, editor };
}

/** Windows finds a variable by any case of its name, and a copy of the environment does not. */
function caseless(env: Place['env']): Place['env'] {
  return new Proxy(env, {
    get: (_, wanted) => Object.entries(env).find(([name]) => name.toUpperCase() === String(wanted).toUpperCase())?.[1],
  });
}

export function keyOf({ host, place }: Session): SessionKey {
  return { host: host.id, folder: place.roots[0] };
}

/** The same workspace, seen from another of its sessions. */
export function withSelectedSession(workspace: Workspace, key: SessionKey | undefined): Workspace {
  const selected =
    workspace.sessions.find(({ host, place }) => host.id === key?.host && place.roots[0] === key.folder) ??
    workspace.selected;
  return {
    ...workspace,
    selected,
    inUse: [...new Set([selected, ...workspace.inUse])],
    use: selected === workspace.selected ? workspace.use : () => undefined,
    replay: selected === workspace.selected ? workspace.replay : () => undefined,
    over: (files) => withSelectedSession(workspace.over(files), key),
  };
}
