/** Whether the texts hold every word of the filter between them. */
export function matcher(filter: string): (...texts: (string | null | undefined)[]) => boolean {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return () => true;
  return (...texts) => {
    const haystack = texts.join(' ').toLowerCase();
    return words.every((word) => haystack.includes(word));
  };
}
