import cl100k from 'js-tiktoken/ranks/cl100k_base';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { rememberByText } from '../formats/remember';
import { estimate, featuresOf } from './claude-estimate';
import { countMerged } from './merge';
import { NO_RANK, RankTable } from './rank-table';
import { isExact, type Tokenizer } from './tokenizers';

export type Count = (text: string) => number;

const encodings = { o200k_base: o200k, cl100k_base: cl100k };
const counters = new Map<Tokenizer, Count>();

/** Special tokens such as `<|endoftext|>` count as the plain text that they are in a user's file. */
export function counterFor(tokenizer: Tokenizer): Count {
  let counter = counters.get(tokenizer);
  if (!counter) {
    counter = rememberByText(isExact(tokenizer) ? createCounter(encodings[tokenizer]) : (text) => estimate(tokenizer, featuresOf(text, counterFor('o200k_base')(text))));
    counters.set(tokenizer, counter);
  }
  return counter;
}

function createCounter(encoding: { pat_str: string; bpe_ranks: string }): Count {
  const table = new RankTable(encoding.bpe_ranks);
  // The pattern matches at every position, so a sticky `test` finds each piece's end without building a match.
  const piecePattern = new RegExp(encoding.pat_str, 'uy');
  const scratch = new Uint8Array(256);
  const countUncommonPiece = rememberByText((piece) => {
    const bytes = Buffer.from(piece);
    return table.rankOf(bytes, 0, bytes.length) === NO_RANK ? countMerged(table, bytes, bytes.length) : 1;
  }, 1_000_000);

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
