import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { Refusal } from '../../files/files';
import { openEngine } from '../open-engine';
import { type CommonOptions, SERVER_ACCESS, withCommonOptions } from '../options';
import { print, printError, printJson, printProgress, printText } from '../render/output';
import { planLines } from '../render/verify-plan-text';
import { verificationLines } from '../render/verify-text';
import { passingOnSignals } from '../signals';

const NOT_AGREED = 'Nothing was started. To run this, add --yes.';

interface VerifyOptions extends CommonOptions {
  yes?: boolean;
  all?: boolean;
  showUnexplained?: boolean;
}

export function addVerify(program: Command): void {
  withCommonOptions(program.command('verify'), ['host', 'model', 'toolSearch', 'tokenizer', 'window', ...SERVER_ACCESS])
    .description('start the installed host against a local endpoint, and compare what it sends with the prediction')
    .argument('[dir]', 'the workspace', '.')
    .option('--yes', 'run the host with its servers and hooks without asking; only in a workspace that you trust')
    .option('--all', 'list every item')
    .option(
      '--show-unexplained',
      'also print the text that none of your files accounts for, with the host’s own prompt',
    )
    .action(async (folder: string, options: VerifyOptions, command: Command) => {
      // Only the yes starts servers.
      const engine = await openEngine(command, folder, { ...options, probe: false });
      const plan = await engine.verifyPlan();
      const isOutput = !options.yes && !options.json && !isAtTerminal();
      if (isOutput) print(planLines(plan));
      else for (const line of planLines(plan)) printProgress(line);

      if (!options.yes && !(isAtTerminal() && (await agrees()))) {
        if (!options.json) throw new Refusal(NOT_AGREED);
        printJson({ error: NOT_AGREED, plan });
        printError(NOT_AGREED);
        process.exitCode = 1;
        return;
      }
      const verification = await passingOnSignals(
        () => engine.verify({ fingerprint: plan.fingerprint, inputs: options.input, signIn: options.signIn }),
        () => engine.cancelVerifying(),
      );
      const restText = options.showUnexplained ? verification.restText : undefined;
      if (options.json) return printJson({ ...verification, restText });
      print(verificationLines(verification, options.all === true));
      if (restText !== undefined) printText(`\n${restText}`);
    });
}

function isAtTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** The end of the input is a no. */
async function agrees(): Promise<boolean> {
  process.stderr.write('Run this? [y/N] ');
  const input = createInterface({ input: process.stdin, terminal: false });
  const answer = await new Promise<string>((resolve) => input.once('line', resolve).once('close', () => resolve('')));
  input.close();
  return /^y(es)?$/i.test(answer.trim());
}
