import type { Command } from 'commander';
import { openEngine } from '../open-engine';
import { type CommonOptions, withCommonOptions } from '../options';
import { print, printJson } from '../render/output';
import { undoLines } from '../render/written-text';

export function addUndo(program: Command): void {
  withCommonOptions(program.command('undo'), [])
    .description('revert the last written fix')
    .argument('[dir]', 'the workspace', '.')
    .option('--skip', 'forget the last fix without reverting it, to reach the one before')
    .action(async (folder: string, options: CommonOptions & { skip?: boolean }, command: Command) => {
      const engine = await openEngine(command, folder, { ...options, probe: false });
      const undone = engine.undo({ skip: options.skip });
      if (options.json) printJson(undone);
      else print(undoLines(undone, options.skip === true));
    });
}
