import type { Command } from 'commander';
import { openEngine } from '../open-engine';
import { type CommonOptions, withCommonOptions } from '../options';
import { changeLines } from '../render/changes-text';
import { print, printJson } from '../render/output';

export function addChanges(program: Command): void {
  withCommonOptions(program.command('changes'), [])
    .description('list what fixes have changed here, oldest first')
    .argument('[dir]', 'the workspace', '.')
    .action(async (folder: string, options: CommonOptions, command: Command) => {
      const engine = await openEngine(command, folder, { ...options, probe: false });
      const list = await engine.changes();
      if (options.json) printJson(list);
      else print(changeLines(list, folder));
    });
}
