import type { ChangeList } from '../../engine/changes/change-report';
import { firstRequestsLine, shapingLine } from '../../engine/changes/change-wording';
import { ago } from '../../engine/report/wording';
import { listOf } from '../../formats/words';
import { type Line, styled } from './output';
import { folderWords, ownCommand } from './own-command';

const NAMED_IN_TITLE = 3;
const MOST_SUBJECTS = 30;

export function changeLines({ changes, notices }: ChangeList, folder: string): Line[] {
  const warnings = notices.map((notice) => styled('yellow', notice));
  if (changes.length === 0) return ['No fix has changed anything here.', ...warnings];
  return [
    ...changes.flatMap(({ id, title, at, hostLabel, subjects, firstRequests, shaping }): Line[] => [
      [styled('bold', id), styled('dim', `  ${ago(at)}, ${hostLabel}`)],
      `  ${title}`,
      ...(subjects.length > NAMED_IN_TITLE ? [styled('dim', `  ${listOf(subjects, MOST_SUBJECTS)}`)] : []),
      ...(firstRequests ? [`  ${firstRequestsLine(firstRequests)}`] : []),
      ...(shaping ? [`  ${shapingLine(shaping)}`] : []),
    ]),
    ...warnings,
    '',
    `“${ownCommand('revert', 'ID', ...folderWords(folder))}” previews taking one back, and --only NAME a part of it.`,
  ];
}
