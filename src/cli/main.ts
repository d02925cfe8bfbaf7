import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { Refusal } from '../files/files';
import { addCheck } from './check';
import { addSnapshot } from './snapshot';
import { addCompare } from './compare';
import { addConversations } from './conversations';
import { addCost } from './cost';
import { addCount } from './count';
import { addFix } from './fix';
import { addImportTools } from './import-tools';
import { addInspect } from './inspect';
import { printError, printJson } from './output';
import { addResolve } from './resolve';
import { addScan } from './scan';
import { addUndo } from './undo';

const EXIT = { refused: 1, usage: 2 };

const program = new Command('context-budget').description(description).version(version).exitOverride().showHelpAfterError('Add --help for the options.');
for (const add of [addScan, addCount, addFix, addUndo, addResolve, addInspect, addConversations, addCompare, addCost, addImportTools, addCheck, addSnapshot]) add(program);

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
