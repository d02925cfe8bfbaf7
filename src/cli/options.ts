import { type Command, Option } from 'commander';
import { contributes } from '../../package.json';
import { DEFAULT_BUDGET, DEFAULT_TIMEOUT_SECONDS, type Settings } from '../engine/settings';
import { type Tokenizer, TOKENIZERS } from '../tokens/tokenizers';
import { names, positiveNumber } from './arguments';

export interface CommonOptions {
  host?: string;
  model?: string;
  toolSearch?: 'on' | 'off';
  tokenizer?: Tokenizer;
  window?: number;
  headless?: boolean;
  budget?: number;
  preset?: Settings['preset'];
  probe?: boolean;
  probeOnly?: string[];
  signIn?: boolean;
  input?: Record<string, string>;
  timeout?: number;
  json?: boolean;
}

/** From the manifest, which follows the registry, so that `count` starts without loading every host. */
const HOST_IDS = contributes.configuration.properties['contextBudget.host'].enum.filter((id) => id !== 'auto');

type OptionName = keyof CommonOptions;

/** The options that change what a session sends. */
export const SESSION: OptionName[] = ['host', 'model', 'toolSearch', 'tokenizer', 'window', 'headless'];
export const LIMITS: OptionName[] = ['budget', 'preset'];
export const SERVER_ACCESS: OptionName[] = ['signIn', 'input', 'timeout'];
export const PROBING: OptionName[] = ['probe', 'probeOnly', ...SERVER_ACCESS];

/**
 * Every command but `serve` and `tools` takes all of these, so that a script can pass one set of options to each.
 * Its help shows `--json` and those that apply to it.
 */
export function withCommonOptions(command: Command, applying: readonly OptionName[]): Command {
  const shown = new Set<string>([...applying, 'json']);
  for (const option of commonOptions()) command.addOption(option.hideHelp(!shown.has(option.attributeName())));
  return command;
}

function commonOptions(): Option[] {
  return [
    new Option('--host <id>', 'the coding agent (default: the project file’s, or detected)').choices(HOST_IDS),
    new Option('--model <id>', 'the model (default: the one that the host’s settings choose)'),
    new Option('--tool-search <mode>', 'whether the host may defer tool definitions (default: what it does)').choices([
      'on',
      'off',
    ]),
    new Option('--tokenizer <name>', 'how to count (default: the model’s)').choices(TOKENIZERS),
    new Option('--window <tokens>', 'the size of the context window (default: the model’s)').argParser(positiveNumber),
    new Option('--headless', 'count a session without the host’s terminal UI, as a script starts it'),
    new Option(
      '--budget <tokens>',
      `the limit on resident tokens above the host’s own (default: the project file’s, or ${DEFAULT_BUDGET})`,
    ).argParser(positiveNumber),
    new Option('--preset <name>', 'how strict the limits are (default: the project file’s)').choices([
      'default',
      'strict',
    ]),
    new Option(
      '--probe',
      'start or contact the configured servers to list their tools; only in a workspace that you trust',
    ),
    new Option('--probe-only <names>', 'as --probe, but for these servers alone, apart by commas')
      .argParser(names)
      .implies({ probe: true }),
    new Option(
      '--sign-in',
      'print a link for each server that asks for a sign-in when it is measured; the tokens are not kept',
    ),
    new Option('--input <id=value>', 'a value for ${input:id} in a server that is measured; can be repeated').argParser(
      addInput,
    ),
    new Option('--timeout <seconds>', `how long each server may take (default: ${DEFAULT_TIMEOUT_SECONDS})`).argParser(
      positiveNumber,
    ),
    new Option('--json', 'print one JSON document'),
  ];
}

function addInput(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [id = '', value] = text.split(/=(.*)/s);
  // A malformed argument is not refused, because Commander's error would quote it and it may be a secret.
  // The report then says that its server needs input.
  return value === undefined ? earlier : { ...earlier, [id]: value };
}
