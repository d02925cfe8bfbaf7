import { Refusal, unlessRefused } from '../../files/files';
import { disableTools } from '../../fixes/disable-tools';
import type { ConversationRequests } from '../conversations/requests';
import type { FixRequests } from '../fixes/requests';
import type { ReportRequests } from '../report/requests';
import type { SubjectRequests } from '../subject/requests';
import type { Answers, Question } from './panel-messages';

type Requests = ConversationRequests & FixRequests & ReportRequests & SubjectRequests;

/**
 * What one tab of the panel needs beyond the report. That can take a scan of every host, so only the shown tab asks.
 */
export async function answersTo(requests: Requests, question: Question): Promise<Answers> {
  const { tab, fixes, toolsOff } = question;
  switch (tab) {
    case 'hosts':
      return { hosts: requests.compareHosts() };
    case 'package':
      return { package: unlessRefused(() => requests.packageCosts()) };
    case 'folders':
      return { folders: requests.folderCosts() };
    case 'use':
      return { use: await requests.use() };
    case 'servers': {
      const trimmed = toolsOff.length > 0 ? withToolsOff(requests, toolsOff) : undefined;
      const serverFixes = Object.fromEntries(
        (question.servers ?? []).map((name) => [name, requests.serverFixes(name)]),
      );
      return { trimmed, serverFixes, use: await requests.use() };
    }
    case 'fixes': {
      const [seed, use] = [await requests.taskSeed(), await requests.use()];
      return { seed, use, unused: requests.unusedOffers(), resident: requests.residentWith(fixes) };
    }
    case 'changes':
      return { changes: await requests.changes() };
    case 'conversation':
      return conversationAnswers(requests, question);
    default:
      return {};
  }
}

function withToolsOff(requests: FixRequests, only: string[]): Answers['trimmed'] {
  try {
    return requests.assess({ id: disableTools.id, only }).effect;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

async function conversationAnswers(requests: ConversationRequests, question: Question): Promise<Answers> {
  const list = await requests.conversations();

  /** A conversation that was picked may have been deleted since, which is a notice and not a failure. */
  function addNotice(error: unknown): undefined {
    if (!(error instanceof Refusal)) throw error;
    list.notices.push(error.message);
  }

  const hasAny = list.conversations.length > 0;
  const conversation = hasAny ? await requests.conversation(question.conversation).catch(addNotice) : undefined;
  // One pair with an empty or deleted conversation must not hide the others.
  const usable: Question['pairs'] = [];
  const unusablePairs: Answers['unusablePairs'] = [];
  for (const pair of question.pairs) {
    try {
      await requests.compareConversations([pair]);
      usable.push(pair);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      unusablePairs.push({ ...pair, reason: error.message });
    }
  }
  const hasResult = usable.length > 0 || question.pairs.length === 0;
  const pairs = hasResult ? await requests.compareConversations(usable).catch(addNotice) : undefined;
  return { conversations: list, conversation, pairs, unusablePairs };
}
