import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Pair } from '../../engine/conversations/conversation-report';
import { parseJsonc } from '../../formats/jsonc';
import { asFields, asString } from '../../formats/values';
import { readArgumentFile } from '../arguments';
import { openEngine } from '../open-engine';
import { type CommonOptions, withCommonOptions } from '../options';
import { compareLines } from '../render/compare-text';
import { print, printJson } from '../render/output';

export function addCompare(program: Command): void {
  withCommonOptions(program.command('compare'), ['tokenizer'])
    .description('compare conversations that did the same tasks two ways')
    .argument('[dir]', 'the workspace', '.')
    .option('--pair <before,after[,group]>', 'two conversations’ ids, and the kind of task; can be repeated', addPair)
    .option('--pairs <file>', 'a JSON file: {"pairs": [{"before": id, "after": id, "group": name}]}')
    .action(async (folder: string, options: CommonOptions & { pair?: Pair[]; pairs?: string }, command: Command) => {
      const pairs = [
        ...(options.pairs === undefined ? [] : readPairs(command, options.pairs)),
        ...(options.pair ?? []),
      ];
      if (pairs.length === 0)
        command.error('error: name the conversations with --pair or --pairs; “conversations” lists their ids');
      const engine = await openEngine(command, folder, options);
      const comparison = await engine.compareConversations(pairs);
      if (options.json) printJson(comparison);
      else print(compareLines(comparison));
    });
}

function addPair(text: string, earlier: Pair[] = []): Pair[] {
  const [before, after, ...group] = text.split(',').map((part) => part.trim());
  if (!before || !after) throw new InvalidArgumentError('It must be two ids apart by a comma.');
  return [...earlier, { before, after, group: group.join(', ') || undefined }];
}

function readPairs(command: Command, file: string): Pair[] {
  const { value, error, spanOf } = parseJsonc(readArgumentFile(command, file));
  const fail = (line: number, cause: string): never => command.error(`error: ${path.basename(file)}:${line}: ${cause}`);
  if (error) fail(error.span.line, `not valid JSON (${error.message})`);
  if (!Array.isArray(value.pairs)) return fail(spanOf(['pairs']).line, '`pairs` must be a list');
  return value.pairs
    .map(asFields)
    .map(({ before, after, group }, index) =>
      typeof before === 'string' && typeof after === 'string'
        ? { before, after, group: asString(group) }
        : fail(spanOf(['pairs']).line, `pair ${index + 1} needs \`before\` and \`after\` ids`),
    );
}
