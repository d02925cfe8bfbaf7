import { Refusal } from '../files/files';
import type { Engine } from './engine';
import type { Answers, Question } from './panel-messages';

/** What one tab of the panel needs beyond the report. It is dear, so it is worked out only for the tab that is shown. */
export async function answersTo(engine: Engine, { tab, conversation, pairs, fixes }: Question): Promise<Answers> {
  // A conversation that was picked may have been deleted since.
  const ifStillThere = <T>(answer: Promise<T>): Promise<T | undefined> => answer.catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  switch (tab) {
    case 'hosts':
      return { hosts: engine.compareHosts() };
    case 'use':
      return { use: await engine.use() };
    case 'fixes':
      return { seed: await engine.taskSeed(), resident: engine.residentWith(fixes) };
    case 'conversation':
      return { conversations: await engine.conversations(), conversation: await ifStillThere(engine.conversation(conversation)), pairs: await ifStillThere(engine.compareConversations(pairs)) };
    default:
      return {};
  }
}
