// Apart from the counter, so that naming a tokenizer does not bundle its table.

export const TOKENIZERS = ['o200k_base', 'cl100k_base'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];

export const DEFAULT_TOKENIZER: Tokenizer = 'o200k_base';
