import path from 'node:path';
import { exists, type Files } from '../files/files';
import type { Host } from './host';
import type { Place } from './place';
import { HOSTS } from './registry';

/** Nearly every host reads these, so once the user has named one they point to no other. */
const COMMON_TO_ALL = ['AGENTS.md', '.agents/skills'];

export interface Detection {
  /** The host to show. */
  host: Host;
  /** The hosts that a fix must serve, starting with `host`. */
  inUse: Host[];
  /** The hosts that the project's files point to. Choosing a host adds none to them. */
  evident: Host[];
  /** The host that would be shown, when the files no longer point to the one that is `kept`. */
  instead?: Host;
}

export interface Hints {
  chosen?: Host;
  /** The host that was shown before. It stays, so that a change to a file does not switch hosts unasked. */
  kept?: Host;
  /** It wins a tie. */
  preferred?: Host;
  /** Where the project has declared its hosts, nothing is guessed. */
  declared?: readonly Host[];
}

interface Evidence {
  host: Host;
  own: number;
  shared: number;
}

/** A file that only one host reads shows that it is used. A file that several read is weaker evidence. */
export function detectHosts(files: Files, place: Place, { chosen, kept, preferred, declared = [] }: Hints): Detection {
  if (declared[0]) {
    const host = chosen ?? declared[0];
    return { host, inUse: [...new Set([host, ...declared])], evident: [...declared] };
  }
  const allMarkers = new Set(HOSTS.flatMap(({ markers }) => [...markers.own, ...markers.shared]));
  const markers = [...allMarkers].filter((marker) =>
    place.roots.some((root) => exists(files, path.join(root, marker))),
  );
  const ranked = rankHosts(files, place, markers, preferred);
  const best = ranked[0]!.host;
  const unchosen = hostsBeside(kept ?? best, ranked, markers);
  const evident = unchosen.filter((host) => ranked.some((each) => each.host === host && each.own + each.shared > 0));
  if (chosen) {
    const telling = markers.filter((marker) => !COMMON_TO_ALL.includes(marker));
    return { host: chosen, inUse: hostsBeside(chosen, ranked, telling), evident };
  }
  const isOutdated = kept !== undefined && !hostsBeside(best, ranked, markers).includes(kept);
  return { host: kept ?? best, inUse: unchosen, evident, instead: isOutdated ? best : undefined };
}

function rankHosts(files: Files, place: Place, markers: readonly string[], preferred?: Host): Evidence[] {
  const found = (wanted: readonly string[]): number => wanted.filter((marker) => markers.includes(marker)).length;
  return HOSTS.map((host) => ({
    host,
    own: found(host.markers.own),
    shared: found(host.markers.shared),
    familiar: Number(exists(files, host.userMarker(place))),
    preferred: Number(host === preferred),
  })).sort(
    (a, b) =>
      b.own - a.own ||
      Math.sign(b.shared) - Math.sign(a.shared) ||
      b.preferred - a.preferred ||
      b.familiar - a.familiar,
  );
}

/** The first host, and the others that it takes to explain the markers. */
function hostsBeside(first: Host, ranked: readonly Evidence[], markers: readonly string[]): Host[] {
  const hosts = new Set([first, ...ranked.filter(({ own }) => own > 0).map(({ host }) => host)]);
  // Someone put each shared file there, so at least one of the hosts that read it is in use.
  for (const marker of new Set(HOSTS.flatMap((host) => host.markers.shared))) {
    const readers = ranked.map(({ host }) => host).filter((host) => host.markers.shared.includes(marker));
    if (markers.includes(marker) && !readers.some((host) => hosts.has(host))) hosts.add(readers[0]!);
  }
  return [...hosts];
}
