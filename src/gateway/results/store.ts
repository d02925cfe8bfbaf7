export interface ResultStore {
  /** False when the text could not be kept. */
  put(id: string, text: string): boolean;
  get(id: string): string | undefined;
}

export const MOST_RESULTS = 100;
export const MOST_CHARACTERS = 16_000_000;

/** Drops the result that was used longest ago. */
export function memoryStore(): ResultStore {
  const texts = new Map<string, string>();
  let size = 0;
  const drop = (id: string): void => {
    size -= texts.get(id)?.length ?? 0;
    texts.delete(id);
  };
  const put = (id: string, text: string): boolean => {
    if (text.length > MOST_CHARACTERS) return false;
    drop(id);
    texts.set(id, text);
    size += text.length;
    while (texts.size > MOST_RESULTS || size > MOST_CHARACTERS) drop(texts.keys().next().value!);
    return true;
  };
  return {
    put,
    get(id) {
      const text = texts.get(id);
      if (text !== undefined) put(id, text);
      return text;
    },
  };
}
