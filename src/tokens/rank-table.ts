export const NO_RANK = -1;

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const SPACE = 0x20;
const PADDING = 0x3d;
/** A power of two, over twice the size of the largest vocabulary. */
const SLOTS = 2 ** 19;

/**
 * A tokenizer's vocabulary as flat arrays. A `Map` of 200,000 strings takes ten times as long to build,
 * and needs a new string for every look-up.
 */
export class RankTable {
  private readonly bytes: Uint8Array;
  /** Token `rank` is `bytes[starts[rank]]` up to `bytes[starts[rank + 1]]`. */
  private readonly starts = new Int32Array(SLOTS / 2);
  /** An open-addressing hash table of rank + 1. */
  private readonly slots = new Int32Array(SLOTS);

  /** `ranks` is js-tiktoken's `bpe_ranks`: "! 0 ", then every token in base64, in order of rank and apart by spaces. */
  constructor(ranks: string) {
    const source = Buffer.from(`${ranks.slice('! 0 '.length).trim()} `, 'latin1');
    const sextets = new Uint8Array(128);
    for (let value = 0; value < BASE64.length; value++) sextets[BASE64.charCodeAt(value)] = value;
    const bytes = (this.bytes = new Uint8Array(source.length));
    let [size, rank, pending, pendingBits] = [0, 0, 0, 0];
    for (let at = 0; at < source.length; at++) {
      const character = source[at]!;
      if (character === SPACE) {
        this.insert(rank++, size);
        pendingBits = 0;
      } else if (character !== PADDING) {
        pending = (pending << 6) | sextets[character]!;
        pendingBits += 6;
        if (pendingBits >= 8) bytes[size++] = pending >> (pendingBits -= 8);
      }
    }
  }

  rankOf(text: Uint8Array, start: number, end: number): number {
    const { bytes, starts, slots } = this;
    const length = end - start;
    for (let slot = slotOf(text, start, end); slots[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      const rank = slots[slot]! - 1;
      const from = starts[rank]!;
      if (starts[rank + 1]! - from !== length) continue;
      let same = 0;
      while (same < length && bytes[from + same] === text[start + same]) same++;
      if (same === length) return rank;
    }
    return NO_RANK;
  }

  private insert(rank: number, end: number): void {
    this.starts[rank + 1] = end;
    let slot = slotOf(this.bytes, this.starts[rank]!, end);
    while (this.slots[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
    this.slots[slot] = rank + 1;
  }
}

/** FNV-1a, folded to the table's size. */
function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}
