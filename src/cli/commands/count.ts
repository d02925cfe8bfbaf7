import type { Command } from 'commander';
import { thisMachine } from '../../engine/machine';
import { withoutBom } from '../../formats/text';
import { sum } from '../../formats/values';
import { counterFor } from '../../tokens/counter';
import { DEFAULT_TOKENIZER, isExact, type Tokenizer, tokenizerOf } from '../../tokens/tokenizers';
import { readArgumentFile } from '../arguments';
import { type CommonOptions, withCommonOptions } from '../options';
import { countLines } from '../render/count-text';
import { print, printJson } from '../render/output';

export function addCount(program: Command): void {
  withCommonOptions(program.command('count'), ['host', 'model', 'tokenizer'])
    .description('count the tokens in files')
    .argument('<file...>', 'text files')
    .action(async (names: string[], options: CommonOptions, command: Command) => {
      const { model, tokenizer } = await countingFor(options);
      const estimated = !isExact(tokenizer) || (model !== undefined && tokenizerOf(model) !== tokenizer);
      const count = counterFor(tokenizer);
      const files = names.map((file) => ({ file, tokens: count(withoutBom(readArgumentFile(command, file))) }));
      const total = sum(files, ({ tokens }) => tokens);
      if (options.json) printJson({ files, total, tokenizer, estimated });
      else print(countLines({ files, total, estimated }));
    });
}

/**
 * With a host, as `scan` counts in the current folder.
 * Without one no config is read, so that the command starts quickly.
 */
async function countingFor({
  host,
  model,
  tokenizer,
}: CommonOptions): Promise<{ model?: string; tokenizer: Tokenizer }> {
  if (host === undefined) return { model, tokenizer: tokenizer ?? tokenizerOf(model ?? '') ?? DEFAULT_TOKENIZER };
  const { hostCounting } = await import('../../engine/workspace/host-counting');
  return hostCounting(thisMachine(__dirname), { roots: [process.cwd()], host, model, tokenizer });
}
