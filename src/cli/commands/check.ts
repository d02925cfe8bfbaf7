import fs from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import type { Check } from '../../engine/project/check-report';
import { BadRef } from '../../files/git';
import { wholeNumberOrZero } from '../arguments';
import { checkGithub } from '../render/check-github';
import { checkMarkdown } from '../render/check-markdown';
import { checkLines } from '../render/check-text';
import { openEngine, probeEach, probeFolders } from '../open-engine';
import { type CommonOptions, LIMITS, PROBING, SESSION, withCommonOptions } from '../options';
import { harmless, print, printJson } from '../render/output';
import { type SubjectOptions, withSubjectOptions } from '../subject';

interface CheckOptions extends CommonOptions, SubjectOptions {
  maxResident?: number;
  maxGrowth?: number;
  maxOnDemand?: number;
  base?: string;
  folders?: boolean;
  summary?: string;
  format: (typeof FORMATS)[number];
}

const FORMATS = ['text', 'markdown', 'sarif', 'github'] as const;

export function addCheck(program: Command): void {
  withSubjectOptions(withCommonOptions(program.command('check'), [...SESSION, ...LIMITS, ...PROBING]))
    .description('fail when the workspace is past a limit, or has a server or a file of unknown cost')
    .argument('[dir]', 'the workspace', '.')
    .option(
      '--max-resident <tokens>',
      'the limit on resident tokens above the host’s own (default: the budget)',
      wholeNumberOrZero,
    )
    .option(
      '--max-on-demand <tokens>',
      'the limit on on-demand tokens (default: the project file’s)',
      wholeNumberOrZero,
    )
    .addOption(new Option('--base <ref>', 'also give the change since this git commit').conflicts(['server', 'tools']))
    .option('--max-growth <tokens>', 'the limit on that change (default: the project file’s)', wholeNumberOrZero)
    .addOption(new Option('--format <format>', 'how to print the result').choices(FORMATS).default('text'))
    .option('--summary <file>', 'also append the result to this file, as Markdown')
    .action(async (folder: string, options: CheckOptions, command: Command) => {
      if (options.maxGrowth !== undefined && options.base === undefined)
        command.error('error: --max-growth needs --base, the commit to compare with');
      const engine = await openEngine(command, folder, {
        ...options,
        budget: options.maxResident ?? options.budget,
        probe: false,
      });
      if (options.probe) await probeEach(engine, engine.sessions('checked'), options);
      if (options.probe && options.folders) await probeFolders(command, engine, folder, options);
      try {
        const result = engine.check(options.base, options.folders);
        process.exitCode = result.passed ? 0 : 1;
        await show(result, path.resolve(folder), options);
        if (options.summary !== undefined) await appendSummary(command, options.summary, result);
      } catch (error) {
        if (!(error instanceof BadRef)) throw error;
        command.error(`error: --base: ${error.message}`);
      }
    });
}

async function show(result: Check, root: string, { format, json }: CheckOptions): Promise<void> {
  if (format === 'sarif') printJson((await import('../render/check-sarif')).checkSarif(result, root));
  else if (json) printJson(result);
  else if (format === 'github') print(checkGithub(result, root));
  else print(format === 'markdown' ? checkMarkdown(result) : checkLines(result));
}

async function appendSummary(command: Command, file: string, result: Check): Promise<void> {
  await fs.promises
    .appendFile(file, `${checkMarkdown(result).map(harmless).join('\n')}\n`)
    .catch((error: NodeJS.ErrnoException) => command.error(`error: ${file} could not be written (${error.code})`));
}
