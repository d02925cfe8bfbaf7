import type { Command } from 'commander';
import { detailLines, listLines, useLines, withoutCaptions, withoutTitle } from '../render/conversation-text';
import { openEngine } from '../open-engine';
import { type CommonOptions, PROBING, SESSION, withCommonOptions } from '../options';
import { print, printJson, printProgress } from '../render/output';

export function addConversations(program: Command): void {
  withCommonOptions(program.command('conversations'), [...SESSION, ...PROBING])
    .description('show where the tokens of this workspace’s conversations went')
    .argument('[dir]', 'the workspace', '.')
    .option('--show <id>', 'one conversation in detail: its id, the start of it, or “newest”')
    .option('--use', 'each server, tool and skill’s calls beside its resident cost')
    .option('--all', 'with --use: list every tool and skill')
    .action(
      async (
        folder: string,
        options: CommonOptions & { show?: string; use?: boolean; all?: boolean },
        command: Command,
      ) => {
        const engine = await openEngine(command, folder, options);
        if (options.show !== undefined) {
          const conversation = await engine.conversation(options.show);
          return options.json
            ? printJson({ conversation: withoutCaptions(conversation) })
            : print(detailLines(conversation, folder));
        }
        if (options.use) {
          const use = await engine.use();
          return options.json ? printJson(use) : print(useLines(use, options.all === true));
        }
        const { conversations: all, notices } = await engine.conversations();
        const conversations = all.map(withoutTitle);
        notices.forEach(printProgress);
        return options.json
          ? printJson({ conversations, notices })
          : print(listLines(conversations, notices.length > 0));
      },
    );
}
