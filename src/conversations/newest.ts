import { statOf } from '../files/disk';
import { groupBy, sum, uniqueBy } from '../formats/values';
import type { Host, Place } from '../hosts/host';
import type { TranscriptEvent } from '../hosts/transcript';
import { counterFor } from '../tokens/counter';
import type { Tokenizer } from '../tokens/tokenizers';
import { JsonLinesTail } from './json-lines';

export type TransientPart = 'tool-results' | 'messages' | 'reasoning';

export interface Transient {
  host: Host;
  file: string;
  updatedAt: number;
  skippedLines: number;
  parts: { part: TransientPart; name: string; tokens: number }[];
}

/** Follows whichever of a workspace's conversations was written last. It keeps counts, never text. */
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

class LiveContext {
  private entries: (Transient['parts'][number] & { id?: string })[] = [];
  private readonly toolsByCall = new Map<string, string>();

  constructor(private readonly tokenizer: Tokenizer) {}

  add(event: TranscriptEvent): void {
    if (event.type === 'compaction') {
      const kept = event.keepFrom === undefined ? -1 : this.entries.findIndex(({ id }) => id === event.keepFrom);
      this.entries = kept < 0 ? [] : this.entries.slice(kept);
      return;
    }
    const push = (part: TransientPart, name: string): void => void this.entries.push({ part, name, tokens: counterFor(this.tokenizer)(event.text), id: event.id });
    if (event.type === 'tool-result') return push('tool-results', this.toolsByCall.get(event.callId) ?? 'Unknown tool');
    if (event.type === 'reasoning') return push('reasoning', 'Reasoning');
    if (event.type === 'message') return push('messages', event.from === 'user' ? 'To the agent' : 'From the agent');
    this.toolsByCall.set(event.callId, event.tool);
    push('messages', 'Tool calls');
  }

  parts(): Transient['parts'] {
    return [...groupBy(this.entries, ({ part, name }) => `${part}/${name}`).values()]
      .map((entries) => ({ part: entries[0].part, name: entries[0].name, tokens: sum(entries, ({ tokens }) => tokens) }))
      .filter(({ tokens }) => tokens > 0);
  }
}
