import cl100k from 'js-tiktoken/ranks/cl100k_base';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { rememberByText } from '../formats/remember';
import { estimate, featuresOf } from './claude-estimate';
import { countMerged } from './merge';
import { NO_RANK, RankTable } from './rank-table';
import { isExact, type Tokenizer } from './tokenizers';

export type Count = (text: string) => number;

const MOST_PIECES_KNOWN = 100_000;

const encodings = { o200k_base: o200k, cl100k_base: cl100k };
const exactCounters = new Map<Tokenizer, Count>();
const rememberingCounters = new Map<Tokenizer, Count>();

/** Remembers each text's count, so that only what has changed is counted again. Special tokens such as `<|endoftext|>` count as plain text. */
export function counterFor(tokenizer: Tokenizer): Count {
  if (!rememberingCounters.has(tokenizer)) rememberingCounters.set(tokenizer, rememberByText(forgetfulCounterFor(tokenizer)));
  return rememberingCounters.get(tokenizer)!;
}

/** For text that is seen once and must not be kept, such as a transcript's. */
export function forgetfulCounterFor(tokenizer: Tokenizer): Count {
  if (!isExact(tokenizer)) return (text) => estimate(tokenizer, featuresOf(text, forgetfulCounterFor('o200k_base')(text)));
  if (!exactCounters.has(tokenizer)) exactCounters.set(tokenizer, createCounter(encodings[tokenizer]));
  return exactCounters.get(tokenizer)!;
}

function createCounter(encoding: { pat_str: string; bpe_ranks: string }): Count {
  const table = new RankTable(encoding.bpe_ranks);
  // The pattern matches at every position, so a sticky `test` finds each piece's end without building a match.
  const piecePattern = new RegExp(encoding.pat_str, 'uy');
  const scratch = new Uint8Array(256);
  const known = new Map<string, number>();
  const countUncommonPiece = (piece: string): number => {
    let tokens = known.get(piece);
    if (tokens !== undefined) return tokens;
    const bytes = Buffer.from(piece);
    tokens = table.rankOf(bytes, 0, bytes.length) === NO_RANK ? countMerged(table, bytes, bytes.length) : 1;
    if (known.size >= MOST_PIECES_KNOWN) known.clear();
    // The key is a copy: a slice would keep the whole text that it came from in memory.
    if (bytes.length <= scratch.length) known.set(bytes.toString(), tokens);
    return tokens;
  };

  const isAsciiToken = (text: string, start: number, end: number): boolean => {
    if (end - start > scratch.length) return false;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f) return false;
      scratch[at - start] = code;
    }
    return end - start === 1 || table.rankOf(scratch, 0, end - start) !== NO_RANK;
  };

  return (text) => {
    let tokens = 0;
    piecePattern.lastIndex = 0;
    for (let start = 0; piecePattern.test(text); start = piecePattern.lastIndex) {
      const end = piecePattern.lastIndex;
      tokens += isAsciiToken(text, start, end) ? 1 : countUncommonPiece(text.slice(start, end));
    }
    return tokens;
  };
}
