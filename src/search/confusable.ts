// Which descriptions say nearly the same, by their words alone.
import { groupBy, sum } from '../formats/values';
import { rarity } from './bm25';

/** Among few skills no word is common, so each is weighed as if there were this many. */
const FEWEST_ASSUMED = 50;
/** Two descriptions that are alike share one of their rarest words, so only those pairs are compared. */
const RAREST_TERMS = 4;
/** Fewer shared words are chance, unless they are all that both have. */
const FEWEST_SHARED = 4;
/** Each description is compared with no more than this many others for one word, which keeps the work linear. */
const MOST_RIVALS = 30;

/**
 * For each entry that is like an earlier one, the most alike of those, with their likeness from 0 to 1.
 * An entry is its set of terms. `differ` excludes a pair. `checkpoint` is called for each entry.
 */
export function confusablePairs(
  entries: readonly ReadonlySet<string>[],
  least: number,
  differ: (earlier: number, later: number) => boolean,
  checkpoint?: () => void,
): { earlier: number; later: number; likeness: number }[] {
  const uses = entries.flatMap((terms, index) => [...terms].map((term) => ({ term, index })));
  const holders = groupBy(uses, ({ term }) => term);
  const total = Math.max(entries.length, FEWEST_ASSUMED);
  const weights = new Map([...holders].map(([term, { length }]) => [term, rarity(length, total)]));
  const weightOf = (terms: Iterable<string>): number => sum([...terms], (term) => weights.get(term)!);
  const sizes = entries.map(weightOf);
  return entries.flatMap((terms, later) => {
    checkpoint?.();
    const rarest = [...terms]
      .filter((term) => holders.get(term)!.length > 1)
      .sort((a, b) => weights.get(b)! - weights.get(a)!)
      .slice(0, RAREST_TERMS);
    const rivals = new Set(
      rarest.flatMap((term) =>
        holders
          .get(term)!
          .slice(0, MOST_RIVALS)
          .map(({ index }) => index),
      ),
    );
    const pairs = [...rivals]
      .filter((earlier) => earlier < later)
      .map((earlier) => {
        const shared = [...terms].filter((term) => entries[earlier]!.has(term));
        const isEnough = shared.length >= Math.min(FEWEST_SHARED, Math.max(terms.size, entries[earlier]!.size));
        return {
          earlier,
          later,
          likeness: isEnough ? weightOf(shared) / Math.sqrt(sizes[earlier]! * sizes[later]!) : 0,
        };
      })
      .filter(({ earlier, likeness }) => likeness >= least && !differ(earlier, later));
    return pairs.sort((a, b) => b.likeness - a.likeness).slice(0, 1);
  });
}
