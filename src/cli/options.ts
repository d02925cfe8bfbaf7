import path from 'node:path';
import { type Command, Option } from 'commander';
import { contributes } from '../../package.json';
import type { Engine } from '../engine/engine';
import { thisMachine } from '../engine/machine';
import type { Shell } from '../engine/measurements';
import type { SessionKey } from '../engine/report';
import { DEFAULT_BUDGET, DEFAULT_TIMEOUT_SECONDS, type Settings } from '../engine/settings';
import { statOf } from '../files/disk';
import { type Tokenizer, TOKENIZERS } from '../tokens/tokenizers';
import { positiveNumber } from './arguments';
import { printProgress } from './output';

export interface CommonOptions {
  host?: string;
  model?: string;
  toolSearch?: 'on' | 'off';
  tokenizer?: Tokenizer;
  window?: number;
  budget?: number;
  preset?: Settings['preset'];
  probe?: boolean;
  signIn?: boolean;
  input?: Record<string, string>;
  timeout?: number;
  json?: boolean;
}

/** From the manifest, which follows the registry, so that `count` starts without loading every host. */
const HOST_IDS = contributes.configuration.properties['contextBudget.host'].enum.filter((id) => id !== 'auto');

/** Every command but `serve` and `tools` takes all of these, so that a script can pass one set of options to each. */
export function withCommonOptions(command: Command): Command {
  return command
    .addOption(new Option('--host <id>', 'the coding agent (default: the project file’s, or detected)').choices(HOST_IDS))
    .option('--model <id>', 'the model (default: the one that the host’s settings choose)')
    .addOption(new Option('--tool-search <mode>', 'whether the host may defer tool definitions (default: what it does)').choices(['on', 'off']))
    .addOption(new Option('--tokenizer <name>', 'how to count (default: the model’s)').choices(TOKENIZERS))
    .option('--window <tokens>', 'the size of the context window (default: the model’s)', positiveNumber)
    .option('--budget <tokens>', `the limit on resident tokens above the host’s own (default: the project file’s, or ${DEFAULT_BUDGET})`, positiveNumber)
    .addOption(new Option('--preset <name>', 'how strict the limits are (default: the project file’s)').choices(['default', 'strict']))
    .option('--probe', 'start or contact the configured servers to list their tools; only in a workspace that you trust')
    .option('--sign-in', 'while probing, print a link for each server that asks for a sign-in; the tokens are not kept')
    .option('--input <id=value>', 'a value for ${input:id} while probing; can be repeated', addInput)
    .option('--timeout <seconds>', `how long each server may take (default: ${DEFAULT_TIMEOUT_SECONDS})`, positiveNumber)
    .option('--json', 'print one JSON document');
}

export async function openEngine(command: Command, folder: string, options: CommonOptions): Promise<Engine> {
  const root = path.resolve(folder);
  if (!statOf(root)?.isDirectory()) command.error(`error: ${folder} is not a folder`);
  const { host, model, tokenizer, window, budget, preset, toolSearch, timeout } = options;
  const settings = { host, model, tokenizer, window, budget, preset, toolSearch: toolSearch && toolSearch === 'on', timeoutSeconds: timeout };
  const { Engine } = await import('../engine/engine');
  const engine = new Engine(thisMachine(__dirname), { roots: [root], ...settings }, terminalShell());
  if (options.probe) await probe(engine, options);
  return engine;
}

/** Hosts read different files, and a server can list different tools to each. */
export async function probeEach(engine: Engine, sessions: readonly SessionKey[], options: CommonOptions): Promise<void> {
  for (const session of sessions) await probe(engine, options, session);
}

/** A terminal has no secret storage, so a sign-in lasts for one run. The catalog is cached, which is all that is needed. */
function terminalShell(): Shell {
  const signIns = new Map<string, string>();
  return {
    progress: ({ name, done, total }) => printProgress(`[${done}/${total}] ${name}`),
    loadSignIn: (key) => Promise.resolve(signIns.get(key)),
    saveSignIn: (key, data) => Promise.resolve(void signIns.set(key, data)),
    openBrowser: (url) => Promise.resolve(printProgress(`To sign in, open ${url}`)),
  };
}

/** Servers run in process groups of their own, so Ctrl+C does not reach them unless it is passed on. */
async function probe(engine: Engine, { input: inputs = {}, signIn }: CommonOptions, session?: SessionKey): Promise<void> {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  let received: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    received = signal;
    void engine.cancelMeasuring();
  };
  for (const signal of signals) process.on(signal, stop);
  await engine.measure({ fingerprints: engine.launches(session).map(({ fingerprint }) => fingerprint), inputs, signIn }, session);
  for (const signal of signals) process.off(signal, stop);
  if (received) process.kill(process.pid, received);
}

function addInput(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [id = '', value] = text.split(/=(.*)/s);
  // Commander would quote the argument, which may be a secret. An id that matches nothing leaves its server in need of input.
  return value === undefined ? earlier : { ...earlier, [id]: value };
}
