import fs from 'node:fs';
import path from 'node:path';
import { type Scan, scan, serversOf, type Session } from '../budget/scan';
import type { Catalogs } from '../budget/server-status';
import type { Files } from '../files/files';
import type { Workspace } from '../fixes/fix';
import { rememberByText } from '../formats/remember';
import { detectHosts } from '../hosts/detect';
import type { Host, Place } from '../hosts/host';
import { hostById, HOSTS } from '../hosts/registry';
import type { SessionKey } from './report';
import type { Machine, Settings } from './settings';

const readAsset = rememberByText((file) => fs.readFileSync(file, 'utf8'));

/** The workspace at one moment. It remembers each session's budget, so it is made anew whenever anything changes. */
export function openWorkspace(files: Files, machine: Machine, settings: Settings, catalogs: Catalogs): Workspace {
  const { roots, tokenizer, model, toolSearch, window } = settings;
  const detect = (place: Place): ReturnType<typeof detectHosts> => detectHosts(files, place, { chosen: hostById(settings.host), preferred: hostById(settings.editorHost) });
  const whole = placeOf(machine, settings);
  const { host: shown, inUse: usedHosts } = detect(whole);
  // A model or a window chosen for one host means nothing to another.
  const sessionOf = (host: Host, place: Place): Session => ({ host, place, overrides: host === shown ? { tokenizer, model, toolSearch, window } : { tokenizer } });
  const sessions = HOSTS.flatMap((host) => (host.spansRoots ? [sessionOf(host, whole)] : roots.map((root) => sessionOf(host, { ...whole, roots: [root] }))));
  const ofShown = sessions.filter(({ host }) => host === shown);
  const selected = ofShown.find(({ place }) => place.roots[0] === settings.folder) ?? ofShown[0]!;
  const inUse = [selected, ...sessions.filter((session) => session !== selected && usedHosts.includes(session.host))];
  const over = (own: Files): Workspace => {
    const scans = new Map<Session, Scan>();
    return {
      files: own,
      selected,
      inUse,
      sessions,
      barePointer: settings.barePointer,
      scan(session, draft) {
        if (draft) return scan(draft, session, catalogs);
        if (!scans.has(session)) scans.set(session, scan(own, session, catalogs));
        return scans.get(session)!;
      },
      over,
      servers: (session, draft) => serversOf(draft, session, catalogs),
      asset: (name) => readAsset(path.join(machine.assetFolder, name)),
    };
  };
  return over(files);
}

export function placeOf({ home, env, platform }: Machine, { roots, editor }: Settings): Place {
  return { roots, home, env, platform, editor };
}

export function keyOf({ host, place }: Session): SessionKey {
  return { host: host.id, folder: place.roots[0] };
}

/** The same workspace, seen from another of its sessions. */
export function seenFrom(workspace: Workspace, key: SessionKey | undefined): Workspace {
  const selected = workspace.sessions.find(({ host, place }) => host.id === key?.host && place.roots[0] === key.folder) ?? workspace.selected;
  return { ...workspace, selected, inUse: [...new Set([selected, ...workspace.inUse])], over: (files) => seenFrom(workspace.over(files), key) };
}
