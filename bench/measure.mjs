import { execFileSync } from 'node:child_process';

const RUNS = 7;

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function percentile(values, rank) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
}

/** Runs each contender in a new process, in turns so that a busy moment hits them all. Returns the median wall time and the output. */
export function race(contenders, options = {}) {
  const results = Object.entries(contenders).map(([name, args]) => ({ name, args, times: [] }));
  for (let run = 0; run < RUNS; run++) {
    for (const result of results) {
      const start = performance.now();
      result.output = execFileSync(process.execPath, result.args, { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
      result.times.push(performance.now() - start);
    }
  }
  return results.map(({ name, times, output }) => ({ name, ms: median(times), output }));
}

export function verdict(isMet, text) {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${text}`);
  if (!isMet) process.exitCode = 1;
}
