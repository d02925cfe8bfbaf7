import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { Refusal } from '../files/files';
import { wordForTerminal } from '../files/surface';
import { printError, printJson, printProgress } from './render/output';

const EXIT = { refused: 1, usage: 2 };

export function run(commands: readonly ((program: Command) => void)[]): void {
  wordForTerminal();
  const program = new Command('context-budget')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for the options.');
  // Its messages quote arguments, which a shell may have filled with the names of files.
  program.configureOutput({ outputError: (text) => printProgress(text.trimEnd()) });
  for (const add of commands) add(program);

  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit());

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    } else if (error instanceof Refusal) {
      if (process.argv.includes('--json')) printJson({ error: error.message });
      printError(error.message);
      process.exitCode = EXIT.refused;
    } else throw error;
  });
}
