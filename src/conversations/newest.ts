import { statOf } from '../files/disk';
import { uniqueBy } from '../formats/values';
import type { Host, Place } from '../hosts/host';
import type { Tokenizer } from '../tokens/tokenizers';
import { JsonLinesTail } from './json-lines';
import { LiveContext, type TransientShare } from './live-context';

export interface Transient {
  host: Host;
  file: string;
  updatedAt: number;
  skippedLines: number;
  parts: TransientShare[];
}

/** Follows whichever of a workspace's conversations was written last. */
export class NewestConversation {
  private followed?: { tail: JsonLinesTail; inode: number; tokenizer: Tokenizer; context: LiveContext };
  private reading: Promise<unknown> = Promise.resolve();

  read(hosts: readonly Host[], place: Place, tokenizer: Tokenizer): Promise<Transient | undefined> {
    // Two reads at once would both count the same appended lines.
    const result = this.reading.then(() => this.readNow(hosts, place, tokenizer));
    this.reading = result.catch(() => undefined);
    return result;
  }

  private async readNow(hosts: readonly Host[], place: Place, tokenizer: Tokenizer): Promise<Transient | undefined> {
    const [newest] = uniqueBy(hosts, (host) => host.transcripts)
      .flatMap((host) => (host.transcripts?.find(place) ?? []).map((file) => ({ host, file, stats: statOf(file) })))
      .flatMap(({ stats, ...found }) => (stats?.isFile() ? [{ ...found, stats }] : []))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    if (!newest) return undefined;
    const { host, file, stats } = newest;
    let { followed } = this;
    if (followed?.tail.file !== file || followed.inode !== stats.ino || followed.tail.position > stats.size || followed.tokenizer !== tokenizer) {
      followed = this.followed = { tail: new JsonLinesTail(file), inode: stats.ino, tokenizer, context: new LiveContext(tokenizer) };
    }
    const { tail, context } = followed;
    if (tail.position < stats.size) {
      await tail.read((record) => host.transcripts?.eventsOf(record).forEach((event) => context.add(event))).catch(() => tail.skipped++);
    }
    return { host, file, updatedAt: Math.round(stats.mtimeMs), skippedLines: tail.skipped, parts: context.parts() };
  }
}
