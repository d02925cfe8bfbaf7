import type { Fields } from '../formats/values';
import type { Place } from './host';

export interface Transcripts {
  /** The files of this workspace's main conversations, one JSON record to a line. */
  find(place: Place): string[];
  /** What a record adds to the main context. */
  eventsOf(record: Fields): TranscriptEvent[];
}

export type TranscriptEvent =
  | { type: 'message'; from: 'user' | 'assistant'; text: string; id?: string }
  | { type: 'reasoning'; text: string; id?: string }
  | { type: 'tool-call'; callId: string; tool: string; text: string; id?: string }
  | { type: 'tool-result'; callId: string; text: string; id?: string }
  /** Drops everything before it, or before the event whose id is `keepFrom`. */
  | { type: 'compaction'; keepFrom?: string };
