import { expect, onTestFinished, test, vi } from 'vitest';
import { Busy } from '../../../src/extension/busy';

test('only work that lasts marks the figures as old, and a failure ends the mark too', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const seen = [];
  const busy = new Busy(() => seen.push(busy.isOn));
  await busy.during(Promise.resolve());
  vi.advanceTimersByTime(1000);
  expect(seen).toEqual([]);
  let fail;
  const slow = busy.during(new Promise((_, reject) => (fail = reject)));
  vi.advanceTimersByTime(1000);
  expect(seen).toEqual([true]);
  fail(new Error('No answer.'));
  await expect(slow).rejects.toThrow('No answer.');
  expect(seen).toEqual([true, false]);
});
