import type { Command } from 'commander';
import { openEngine, probeEach } from '../open-engine';
import { type CommonOptions, PROBING, withCommonOptions } from '../options';
import { print, printJson } from '../render/output';
import { snapshotLines } from '../render/written-text';

export function addSnapshot(program: Command): void {
  withCommonOptions(program.command('snapshot'), ['host', ...PROBING])
    .description('write the tools of the project’s servers to a file to commit, so that CI starts none')
    .argument('[dir]', 'the workspace', '.')
    .action(async (folder: string, options: CommonOptions, command: Command) => {
      const engine = await openEngine(command, folder, { ...options, probe: false });
      if (options.probe) await probeEach(engine, engine.sessions('in-use'), options);
      const result = engine.snapshot();
      if (options.json) printJson(result);
      else print(snapshotLines(result, options.probe === true));
    });
}
