import { t } from '@vscode/l10n';
import { setFrontmatterLine } from '../../formats/frontmatter';
import type { SkillSwitch } from '../host';

export const MANUAL_KEY = 'disable-model-invocation';
export const MANUAL_REASON = t`\`${MANUAL_KEY}\` keeps it out of the listing. It is sent when it is invoked or read.`;

/** For hosts whose only other switch is a user-wide list of names that also takes the slash command away. */
export const frontmatterSwitch: SkillSwitch = {
  id: 'frontmatter',
  summary: t`adds \`${MANUAL_KEY}: true\` to the frontmatter of each skill`,
  hide: (draft, _place, skills) =>
    skills.map(({ source: { file } }) => {
      const { text, previous } = setFrontmatterLine(draft.read(file) ?? '', MANUAL_KEY, `${MANUAL_KEY}: true`);
      draft.write(file, text);
      return previous;
    }),
  show(draft, _place, _scope, skills) {
    for (const { file, previous } of skills) {
      const text = draft.read(file);
      // The record travels with a repository, so it is trusted for nothing but this one line.
      const line = previous !== null && /^["']?disable-model-invocation["']?\s*:.*$/.test(previous) ? previous : null;
      if (text !== undefined) draft.write(file, setFrontmatterLine(text, MANUAL_KEY, line).text);
    }
  },
};
