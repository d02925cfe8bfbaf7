import { type Entry, type Files, UnreadableFile } from './files';

/** The saved files, a draft, and the trials that a fix lays over that draft. */
const RESULTS_KEPT = 4;

/**
 * Remembers the latest results of one computation, each with what it read. Files that give the same answers get the same result,
 * so a draft or a keystroke pays only for what it touches. The computation must do all its reading before it returns.
 */
export class Recall<T> {
  private kept: { reading: Reading; result: T }[] = [];

  over(files: Files, compute: (files: Files) => T): T {
    let found = this.kept.find(({ reading }) => reading.holdsFor(files));
    if (!found) {
      const reading = new Reading(files);
      found = { reading, result: compute(reading) };
    }
    this.kept = [found, ...this.kept.filter((other) => other !== found)].slice(0, RESULTS_KEPT);
    return found.result;
  }
}

/** Passes questions on, and notes the answers. */
class Reading implements Files {
  private readonly texts = new Answers(textOf, (a, b) => a === b || (a instanceof UnreadableFile && b instanceof UnreadableFile && a.message === b.message));
  private readonly listings = new Answers((files, folder) => files.list(folder), isSameListing);
  private readonly realPaths = new Answers((files, file) => files.realPath(file), (a, b) => a === b);

  constructor(private readonly files: Files) {}

  read(file: string): string | undefined {
    const text = this.texts.note(this.files, file);
    if (text instanceof UnreadableFile) throw text;
    return text;
  }

  list(folder: string): readonly Entry[] {
    return this.listings.note(this.files, folder);
  }

  realPath(file: string): string {
    return this.realPaths.note(this.files, file);
  }

  holdsFor(files: Files): boolean {
    return this.texts.holdFor(files) && this.listings.holdFor(files) && this.realPaths.holdFor(files);
  }
}

class Answers<A> {
  private readonly paths: string[] = [];
  private readonly answers: A[] = [];
  /** Where other files last differed. The next keystroke is in the same file, so it is asked first. */
  private suspect?: number;

  constructor(private readonly ask: (files: Files, path: string) => A, private readonly isSame: (a: A, b: A) => boolean) {}

  note(files: Files, path: string): A {
    const answer = this.ask(files, path);
    this.paths.push(path);
    this.answers.push(answer);
    return answer;
  }

  holdFor(files: Files): boolean {
    const differs = (index: number): boolean => !this.isSame(this.ask(files, this.paths[index]!), this.answers[index]!);
    if (this.suspect !== undefined && differs(this.suspect)) return false;
    const index = this.paths.findIndex((_, each) => differs(each));
    if (index >= 0) this.suspect = index;
    return index < 0;
  }
}

function textOf(files: Files, file: string): string | undefined | UnreadableFile {
  try {
    return files.read(file);
  } catch (error) {
    if (error instanceof UnreadableFile) return error;
    throw error;
  }
}

function isSameListing(a: readonly Entry[], b: readonly Entry[]): boolean {
  return a === b || (a.length === b.length && a.every(({ name, isFolder }, index) => name === b[index]!.name && isFolder === b[index]!.isFolder));
}
