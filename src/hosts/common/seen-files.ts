/** The files that a reader has read, as it spelled them. Those of a remembered part are linked and not copied, since a keystroke must not touch them all. */
export class SeenFiles implements Iterable<string> {
  private readonly byRealPath = new Map<string, string[]>();
  private readonly parts: SeenFiles[] = [];

  add(file: string, real: string): void {
    const known = this.byRealPath.get(real) ?? [];
    if (!known.includes(file)) this.byRealPath.set(real, [...known, file]);
  }

  include(part: SeenFiles): void {
    this.parts.push(part);
  }

  /** Each path by which the file was reached. */
  pathsTo(real: string): string[] {
    return (this.byRealPath.get(real) ?? []).concat(...this.parts.map((part) => part.pathsTo(real)));
  }

  [Symbol.iterator](): Iterator<string> {
    return new Set([...this.byRealPath.values(), ...this.parts].flatMap((files) => [...files])).values();
  }
}
