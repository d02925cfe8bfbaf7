/** Cut by UTF-8 bytes, which follow tokens far better than characters do across languages. */
export function clipToBytes(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(bytes, 0)));
  return read < text.length ? `${text.slice(0, read)}…` : text;
}
