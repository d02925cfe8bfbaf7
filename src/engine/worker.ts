// The entry point of the thread that keeps reading, counting and rank tables off the extension host's main thread.
import './worker-translations';
import { parentPort, workerData } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { Refusal } from '../files/files';
import { Engine } from './engine';
import { thisMachine } from './machine';
import type { Shell } from './measurements';
import type { Settings } from './settings';

const port = parentPort!;
const engine = new Engine(thisMachine(__dirname), workerData as Settings, {
  progress: (progress) => void shell.progress(progress),
  loadSignIn: (key) => shell.loadSignIn(key),
  saveSignIn: (key, data) => shell.saveSignIn(key, data),
  openBrowser: (url) => shell.openBrowser(url),
});

const methods = Object.getOwnPropertyNames(Engine.prototype).map((name) => {
  const method = Reflect.get(engine, name) as (...args: unknown[]) => unknown;
  const call = async (...args: unknown[]): Promise<unknown> => {
    try {
      return await method.apply(engine, args);
    } catch (error) {
      // An error loses its class between threads, but keeps its cause.
      throw error instanceof Refusal ? new Error(error.message, { cause: 'refusal' }) : error;
    }
  };
  return [name, call] as const;
});

const shell: BirpcReturn<Shell> = createBirpc<Shell>(Object.fromEntries(methods), {
  post: (message) => port.postMessage(message),
  on: (listener) => port.on('message', listener),
  eventNames: ['progress'],
  timeout: -1,
});
