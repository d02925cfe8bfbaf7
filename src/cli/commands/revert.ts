import type { Command } from 'commander';
import { revertRequest } from '../../engine/changes/change-wording';
import { parseNameList } from '../name-list';
import { openEngine } from '../open-engine';
import { type CommonOptions, PROBING, SESSION, withCommonOptions } from '../options';
import { type PreviewOptions, showPreview, withPreviewOptions } from '../render/show-preview';

export function addRevert(program: Command): void {
  withPreviewOptions(withCommonOptions(program.command('revert'), [...SESSION, ...PROBING]))
    .description('take back one change, or a part of it, and keep later edits')
    .argument('<id>', 'the change, as “changes” lists it')
    .argument('[dir]', 'the workspace', '.')
    .option('--only <names>', 'the subjects to take back, apart by commas; \\, is a comma in a name', parseNameList)
    .action(
      async (
        id: string,
        folder: string,
        options: CommonOptions & PreviewOptions & { only?: string[] },
        command: Command,
      ) => {
        const engine = await openEngine(command, folder, options);
        showPreview(engine, revertRequest(id, options.only), folder, options);
      },
    );
}
