import path from 'node:path';
import { Disk } from '../../files/disk';
import { asFields, asList, asString } from '../../formats/values';
import { firstRecordOf } from '../common/first-record';
import type { TranscriptEvent, Transcripts } from '../transcript';
import { copilotHome } from './locations';

export const transcripts: Transcripts = {
  find(place) {
    const disk = new Disk();
    const folder = path.join(copilotHome(place), 'session-state');
    const roots = new Set(place.roots.flatMap((root) => [root, disk.realPath(root)]));
    return disk
      .list(folder)
      .map(({ name }) => path.join(folder, name, 'events.jsonl'))
      .filter((file) => roots.has(path.resolve(asString(asFields(asFields(firstRecordOf(file)?.data).context).cwd) ?? folder)));
  },
  eventsOf(record): TranscriptEvent[] {
    // A subagent's records share the file, but not the context.
    if (record.agentId !== undefined) return [];
    const data = asFields(record.data);
    const text = (value: unknown): string => asString(value) ?? '';
    switch (record.type) {
      case 'user.message':
      case 'skill.invoked':
        return [{ type: 'message', from: 'user', text: text(data.transformedContent ?? data.content) }];
      case 'assistant.reasoning':
        return [{ type: 'reasoning', text: text(data.content) }];
      case 'assistant.message':
        return [
          { type: 'reasoning', text: text(data.reasoningText) },
          { type: 'message', from: 'assistant', text: text(data.content) },
          ...asList(data.toolRequests).map(asFields).map((call): TranscriptEvent => ({ type: 'tool-call', callId: text(call.toolCallId), tool: text(call.name), text: JSON.stringify(call.arguments ?? {}) })),
        ];
      case 'tool.execution_complete':
        return [{ type: 'tool-result', callId: text(data.toolCallId), text: text(asFields(data.result).content ?? asFields(data.error).message) }];
      case 'session.compaction_complete':
        return data.success === false ? [] : [{ type: 'compaction' }, { type: 'message', from: 'user', text: text(data.summaryContent) }];
      default:
        return [];
    }
  },
};
