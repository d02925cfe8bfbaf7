import { run } from './run';

const COMMANDS = {
  scan: async () => (await import('./scan')).addScan,
  count: async () => (await import('./count')).addCount,
  fix: async () => (await import('./fix')).addFix,
  undo: async () => (await import('./undo')).addUndo,
  resolve: async () => (await import('./resolve')).addResolve,
  inspect: async () => (await import('./inspect')).addInspect,
  conversations: async () => (await import('./conversations')).addConversations,
  compare: async () => (await import('./compare')).addCompare,
  cost: async () => (await import('./cost')).addCost,
  'import-tools': async () => (await import('./import-tools')).addImportTools,
  check: async () => (await import('./check')).addCheck,
  snapshot: async () => (await import('./snapshot')).addSnapshot,
  serve: async () => (await import('./serve')).addServe,
  tools: async () => (await import('./tools')).addTools,
};

// All commands are loaded only for help or a mistyped name.
const named = Object.entries(COMMANDS).find(([name]) => name === process.argv[2]);
void Promise.all((named ? [named[1]] : Object.values(COMMANDS)).map((load) => load())).then(run);
