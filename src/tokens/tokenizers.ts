export const TOKENIZERS = ['o200k_base', 'cl100k_base', 'claude-3', 'claude-4.7'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];
export type ExactTokenizer = 'o200k_base' | 'cl100k_base';

export const DEFAULT_TOKENIZER: Tokenizer = 'o200k_base';

/** Claude's tokenizers are not public, so counts in them are estimates. */
export function isExact(tokenizer: Tokenizer): tokenizer is ExactTokenizer {
  return !tokenizer.startsWith('claude');
}

/** Undefined for a model whose tokenizer is none of ours, such as Gemini. */
export function tokenizerOf(modelId: string): Tokenizer | undefined {
  const id = modelId.toLowerCase().replace(/^.*\//, '');
  if (/^(gpt-3\.5|gpt-4(-|$))/.test(id)) return 'cl100k_base';
  if (/^(gpt|o\d|codex)/.test(id)) return 'o200k_base';
  if (!/claude|opus|sonnet|haiku|fable/.test(id)) return undefined;
  // A date such as 20250514 is not a minor version. An alias with no version means the newest.
  const [, major = 5, minor = 0] = /(\d)(?:[.-](\d)(?!\d))?/.exec(id.replace('[1m]', '')) ?? [];
  return Number(major) + Number(minor) / 10 >= 4.7 ? 'claude-4.7' : 'claude-3';
}
