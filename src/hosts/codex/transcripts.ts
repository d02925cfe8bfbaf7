import path from 'node:path';
import { Disk, statOf } from '../../files/disk';
import { asFields, asString, type Fields } from '../../formats/values';
import { firstRecordOf } from '../common/first-record';
import { jsonLinesSource, type TranscriptFile } from '../common/json-lines-source';
import { rootMatcher } from '../common/roots';
import type { Transcripts } from '../transcript';
import { configFolder } from './config';
import { RolloutParser } from './rollout';

const DAY_MS = 86_400_000;

interface Rollout {
  file: string;
  /** Its folder, as YYYY/MM/DD. */
  day: string;
  id: string;
  parent?: string;
  meta: Fields;
}

export const transcripts: Transcripts = {
  find(place) {
    const folder = path.join(configFolder(place), 'sessions');
    const isRoot = rootMatcher(place);
    const all = rolloutsIn(folder, '', '9999');
    const parents = new Set(all.map(({ parent }) => parent));
    return all.flatMap((main) => {
      if (main.parent !== undefined || !isRoot(main.meta.cwd)) return [];
      // What was just listed serves for the stamp. A reader looks again.
      const [source] = jsonLinesSource(main.id, () => filesOf(main, parents.has(main.id) ? all : []));
      return source ? [{ ...source, open: () => (jsonLinesSource(main.id, () => filesOf(main, rolloutsDuring(folder, main)))[0] ?? source).open() }] : [];
    });
  },
};

function filesOf(main: Rollout, others: readonly Rollout[]): [TranscriptFile, ...TranscriptFile[]] {
  const family = new Set([main]);
  for (const { id } of family) for (const other of others) if (other.parent === id) family.add(other);
  const fileOf = ({ file, id, meta }: Rollout): TranscriptFile => ({
    file,
    parser() {
      const parser = new RolloutParser(main.id, id === main.id ? undefined : { id, name: asString(meta.agent_role ?? meta.agent_nickname) });
      return (record) => parser.eventsOf(record);
    },
  });
  return [fileOf(main), ...[...family].slice(1).map(fileOf)];
}

/** A subagent starts while its parent is running. The folders are named in local time, hence the extra day. */
function rolloutsDuring(folder: string, { file, day }: Rollout): Rollout[] {
  const last = new Date((statOf(file)?.mtimeMs ?? 0) + DAY_MS).toISOString().slice(0, 10).replaceAll('-', '/');
  return rolloutsIn(folder, day, last > day ? last : day);
}

function rolloutsIn(folder: string, firstDay: string, lastDay: string, parts: readonly string[] = []): Rollout[] {
  const day = parts.join('/');
  if (day < firstDay.slice(0, day.length) || day > lastDay) return [];
  return new Disk().list(path.join(folder, day)).flatMap(({ name, isFolder }): Rollout[] => {
    if (isFolder) return parts.length < 3 ? rolloutsIn(folder, firstDay, lastDay, [...parts, name]) : [];
    const file = path.join(folder, day, name);
    const meta = asFields(/^rollout-.*\.jsonl$/.test(name) && firstRecordOf(file)?.payload);
    const parent = asString(meta.parent_thread_id ?? asFields(asFields(asFields(meta.source).subagent).thread_spawn).parent_thread_id);
    return typeof meta.id === 'string' ? [{ file, day, id: meta.id, parent, meta }] : [];
  });
}
