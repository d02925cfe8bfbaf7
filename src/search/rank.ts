import { termsOf } from './terms';

export interface Searchable {
  name: string;
  description: string;
}

// Okapi BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** A word in a name says more than one in a description. */
const NAME_WEIGHT = 2;

/** Indexes the entries, and returns a search that gives the best matches first and leaves out those that share no term with the task. */
export function searchOver<T extends Searchable>(entries: readonly T[]): (task: string, limit: number) => T[] {
  const postings = new Map<string, Map<number, number>>();
  const lengths = entries.map(({ name, description }, index) => {
    const terms = [...Array.from({ length: NAME_WEIGHT }, () => termsOf(name)).flat(), ...termsOf(description)];
    for (const term of terms) {
      const frequencies = postings.get(term) ?? new Map<number, number>();
      postings.set(term, frequencies.set(index, (frequencies.get(index) ?? 0) + 1));
    }
    return terms.length;
  });
  const meanLength = lengths.reduce((total, length) => total + length, 0) / lengths.length;

  return (task, limit) => {
    const scores = new Map<number, number>();
    for (const term of new Set(termsOf(task))) {
      const frequencies = postings.get(term) ?? new Map<number, number>();
      const rarity = Math.log(1 + (entries.length - frequencies.size + 0.5) / (frequencies.size + 0.5));
      for (const [index, frequency] of frequencies) {
        const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * lengths[index]!) / meanLength);
        scores.set(index, (scores.get(index) ?? 0) + (rarity * frequency * (SATURATION + 1)) / (frequency + damping));
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, limit).map(([index]) => entries[index]!);
  };
}
