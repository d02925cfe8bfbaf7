/**
 * Remembers a pure function's results by input text. Two generations of `maxCharacters` each are kept,
 * so what is still in use survives while old versions of an edited file are dropped.
 */
export function rememberByText<T>(compute: (text: string) => T, maxCharacters = 64_000_000): (text: string) => T {
  let current = new Map<string, T>();
  let previous = new Map<string, T>();
  let characters = 0;
  return (text) => {
    const known = current.get(text);
    if (known !== undefined) return known;
    const value = previous.get(text) ?? compute(text);
    characters += text.length;
    if (characters > maxCharacters) [previous, current, characters] = [current, new Map<string, T>(), text.length];
    current.set(text, value);
    return value;
  };
}

/** Typing a name makes a new variant with each key. */
const VARIANTS_KEPT = 4;

/** Remembers a pure function's results for as long as its first argument lives, such as a tool of a catalog. The other arguments tell variants apart. */
export function rememberByObject<Subject extends object, Variant extends (string | number | boolean | undefined)[], T>(
  compute: (subject: Subject, ...variant: Variant) => T,
): (subject: Subject, ...variant: Variant) => T {
  const known = new WeakMap<Subject, { variant: Variant; value: T }[]>();
  return (subject, ...variant) => {
    const kept = known.get(subject) ?? [];
    const found = kept.find((other) => other.variant.every((part, index) => part === variant[index]));
    if (found) return found.value;
    const value = compute(subject, ...variant);
    known.set(subject, [{ variant, value }, ...kept.slice(0, VARIANTS_KEPT - 1)]);
    return value;
  };
}
