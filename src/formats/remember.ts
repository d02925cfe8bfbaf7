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
