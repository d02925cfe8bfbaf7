import { groupBy, sum } from '../formats/values';
import type { TranscriptEvent } from '../hosts/transcript';
import { counterFor } from '../tokens/counter';
import type { Tokenizer } from '../tokens/tokenizers';

export type TransientPart = 'tool-results' | 'messages' | 'reasoning';

export interface TransientShare {
  part: TransientPart;
  name: string;
  tokens: number;
}

/** What a conversation has piled up since its last compaction. It keeps counts, never text. */
export class LiveContext {
  private entries: (TransientShare & { id?: string })[] = [];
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

  parts(): TransientShare[] {
    return [...groupBy(this.entries, ({ part, name }) => `${part}/${name}`).values()]
      .map((entries) => ({ part: entries[0].part, name: entries[0].name, tokens: sum(entries, ({ tokens }) => tokens) }))
      .filter(({ tokens }) => tokens > 0);
  }
}
