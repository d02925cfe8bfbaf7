import path from 'node:path';
import type { Command } from 'commander';
import { inspect } from '../../engine/report/inspect';
import { positiveNumber } from '../arguments';
import { type CommonOptions, withCommonOptions } from '../options';
import { type ReportOptions, showReport, withReportOptions } from '../render/show-report';

export function addInspect(program: Command): void {
  withReportOptions(withCommonOptions(program.command('inspect'), ['model', 'tokenizer', 'window']))
    .description('break down a captured request to a model')
    .argument('<file>', 'a request body, or a HAR file of them')
    .option('--request <number>', 'which request of a HAR file (default: the last that offers tools)', positiveNumber)
    .action((file: string, options: CommonOptions & ReportOptions & { request?: number }, command: Command) =>
      showReport(command, { report: inspect(path.resolve(file), options) }, options),
    );
}
