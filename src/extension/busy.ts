/** Most recounts end sooner, and marking them would only flicker. */
const GRACE_MS = 300;

/** Whether some work has been running for long enough that the figures on screen should be marked as old. */
export class Busy {
  private slowJobs = 0;

  constructor(private readonly onChange: () => void) {}

  get isOn(): boolean {
    return this.slowJobs > 0;
  }

  async during<T>(work: Promise<T>): Promise<T> {
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      this.count(1);
    }, GRACE_MS);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      if (isSlow) this.count(-1);
    }
  }

  private count(change: number): void {
    this.slowJobs += change;
    this.onChange();
  }
}
