import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { panelHtml } from '../../engine/editor/panel-html';
import type { PanelState } from '../../engine/editor/panel-messages';
import type { Report } from '../../engine/report/report';
import type { CommonOptions } from '../options';
import { print, printJson, printProgress } from './output';
import { comparisonLines, reportLines } from './report-text';

export interface ReportOptions {
  all?: boolean;
  html?: string;
  hosts?: boolean;
  json?: boolean;
}

export function withReportOptions(command: Command): Command {
  return command
    .option('--all', 'list every tool, skill and finding')
    .option('--html <file>', 'also write the panel as one self-contained page');
}

export async function showReport(
  command: Command,
  state: PanelState & { report: Report },
  options: ReportOptions,
): Promise<void> {
  const { report } = state;
  const comparison = options.hosts ? state.answers?.hosts : undefined;
  if (options.html) {
    // The name alone, since a report is shared and a path tells about the machine.
    const name = path.basename(path.resolve(command.args[0] ?? '.'));
    const saved = { name: report.server?.name ?? name, at: Date.now() };
    await fs.promises
      .writeFile(options.html, panelHtml(__dirname, { ...state, saved }))
      .catch((error: NodeJS.ErrnoException) =>
        command.error(`error: ${options.html} could not be written (${error.code})`),
      );
    printProgress(`Wrote ${options.html}`);
  }
  if (options.json) printJson({ ...report, comparison });
  else
    print([
      ...reportLines(report, options.all === true, sessionWordsOf(command)),
      ...(comparison ? ['', ...comparisonLines(comparison, report.hostLabel)] : []),
    ]);
}

export function sessionWordsOf(command: Command): string[] {
  const { model, toolSearch, tokenizer, window } = command.opts<CommonOptions>();
  const flags = { '--model': model, '--tool-search': toolSearch, '--tokenizer': tokenizer, '--window': window };
  return [
    ...command.args,
    ...Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)])),
  ];
}
