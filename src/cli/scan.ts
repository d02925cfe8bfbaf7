import type { Command } from 'commander';
import { type CommonOptions, openEngine, withCommonOptions } from './options';
import { type ReportOptions, showReport, withReportOptions } from './show-report';

export function addScan(program: Command): void {
  withReportOptions(withCommonOptions(program.command('scan')))
    .description('show what the host sends before you type')
    .argument('[dir]', 'the workspace', '.')
    .option('--hosts', 'also compare the workspace’s cost on every host')
    .action(async (folder: string, options: CommonOptions & ReportOptions, command: Command) => {
      const engine = await openEngine(command, folder, options);
      await showReport(command, { report: await engine.report(), comparison: options.hosts || options.html ? engine.compareHosts() : undefined }, options);
    });
}
