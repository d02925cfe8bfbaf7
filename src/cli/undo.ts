import type { Command } from 'commander';
import { counted } from '../engine/wording';
import { type CommonOptions, openEngine, withCommonOptions } from './options';
import { print, printJson } from './output';

export function addUndo(program: Command): void {
  withCommonOptions(program.command('undo'))
    .description('revert the last written fix')
    .argument('[dir]', 'the workspace', '.')
    .action(async (folder: string, options: CommonOptions, command: Command) => {
      const undone = (await openEngine(command, folder, { ...options, probe: false })).undo();
      if (options.json) printJson(undone);
      else print([`Undid: ${undone.title}. Restored ${counted(undone.files.length, 'file')}.`]);
    });
}
