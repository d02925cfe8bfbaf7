import fs from 'node:fs';
import type { Command } from 'commander';
import { panelHtml } from '../engine/panel-html';
import { type CommonOptions, openEngine, withCommonOptions } from './options';
import { print, printJson, printProgress } from './output';
import { reportLines } from './report-text';

export function addScan(program: Command): void {
  withCommonOptions(program.command('scan'))
    .description('show what the host sends before you type')
    .argument('[dir]', 'the workspace', '.')
    .option('--all', 'list every tool and skill')
    .option('--html <file>', 'also write the panel as one self-contained page')
    .action(async (folder: string, options: CommonOptions & { all?: boolean; html?: string }, command: Command) => {
      const report = await (await openEngine(command, folder, options)).report();
      if (options.html) {
        const page = panelHtml(__dirname, { report });
        await fs.promises.writeFile(options.html, page).catch((error: NodeJS.ErrnoException) => command.error(`error: ${options.html} could not be written (${error.code})`));
        printProgress(`Wrote ${options.html}`);
      }
      if (options.json) printJson(report);
      else print(reportLines(report, options.all === true));
    });
}
