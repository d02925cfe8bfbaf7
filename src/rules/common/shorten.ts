import type { Scan } from '../../budget/scan';
import { counterFor } from '../../tokens/counter';

/** The start of a text that is about `limit` tokens long, or the text itself if it fits. */
export function shorten({ tokenizer }: Scan, text: string, limit: number): string {
  // No token is shorter than a byte, which spares counting most texts.
  if (Buffer.byteLength(text) <= limit) return text;
  const tokens = counterFor(tokenizer)(text);
  return tokens <= limit ? text : text.slice(0, Math.floor((text.length * limit) / tokens));
}
