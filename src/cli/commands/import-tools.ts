import path from 'node:path';
import type { Command } from 'commander';
import { openEngine } from '../open-engine';
import { type CommonOptions, withCommonOptions } from '../options';
import { print, printJson } from '../render/output';
import { importLines } from '../render/written-text';

export function addImportTools(program: Command): void {
  withCommonOptions(program.command('import-tools'), ['host'])
    .description('use a saved tools/list for a server that cannot be measured here')
    .argument('<server>', 'the server’s name')
    .argument('<file>', 'its answer to tools/list, as JSON')
    .option('--dir <dir>', 'the workspace', '.')
    .action(async (server: string, file: string, options: CommonOptions & { dir: string }, command: Command) => {
      const engine = await openEngine(command, options.dir, { ...options, probe: false });
      const tools = engine.importTools(server, path.resolve(file));
      if (options.json) printJson({ server, tools });
      else print(importLines(server, tools));
    });
}
