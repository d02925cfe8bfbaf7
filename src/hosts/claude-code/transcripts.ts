import path from 'node:path';
import { Disk } from '../../files/disk';
import { asFields, asList, asString, type Fields } from '../../formats/values';
import type { TranscriptEvent, Transcripts } from '../transcript';
import { projectFolder } from './settings';

export const transcripts: Transcripts = {
  find(place) {
    const disk = new Disk();
    const folders = new Set(place.roots.flatMap((root) => [root, disk.realPath(root)]).map((root) => projectFolder(place, root)));
    return [...folders].flatMap((folder) => disk.list(folder).filter(({ name }) => name.endsWith('.jsonl') && !name.startsWith('agent-')).map(({ name }) => path.join(folder, name)));
  },
  eventsOf(record) {
    if (record.subtype === 'compact_boundary') return [{ type: 'compaction', keepFrom: asString(asFields(asFields(record.compactMetadata).preservedSegment).headUuid) }];
    const { type: from } = record;
    if (record.isSidechain === true || (from !== 'user' && from !== 'assistant')) return [];
    const { content } = asFields(record.message);
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content).map(asFields);
    return blocks.flatMap((block) => eventOf(block, from, asString(record.uuid)) ?? []);
  },
};

function eventOf(block: Fields, from: 'user' | 'assistant', id: string | undefined): TranscriptEvent | undefined {
  switch (block.type) {
    case 'text':
      return { type: 'message', from, text: asString(block.text) ?? '', id };
    case 'thinking':
      return { type: 'reasoning', text: asString(block.thinking) ?? '', id };
    case 'tool_use':
      return { type: 'tool-call', callId: String(block.id), tool: String(block.name), text: JSON.stringify(block.input ?? {}), id };
    case 'tool_result':
      return { type: 'tool-result', callId: String(block.tool_use_id), text: asString(block.content) ?? asList(block.content).map((part) => asString(asFields(part).text) ?? '').join(''), id };
    default:
      return undefined;
  }
}
