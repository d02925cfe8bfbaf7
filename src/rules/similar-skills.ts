import { t } from '@vscode/l10n';
import { cached } from '../cache/cache';
import { counted, quotedList } from '../formats/words';
import { bareName, isListed, type Skill } from '../hosts/kinds/skill';
import { confusablePairs } from '../search/confusable';
import { SHORTEST_PREFIX } from '../search/rank';
import { termsOf } from '../search/terms';
import type { Finding, Rule } from './rule';

/** These are in many names, and are other words for the same job more often than they name a different one. */
const GENERAL_TERMS = new Set(termsOf('build check code create generate helper make pr review tool write'));

export const similarSkills: Rule = {
  id: 'similar-skills',
  summary: 'Two skills are described so alike that an agent may pick the wrong one.',
  reads: ['skill'],
  asksForEdit: true,
  isForAuthors: true,
  unit: 'percent of shared words, weighed by rarity',
  thresholds: { default: 50, strict: 45 },
  find({ skills, checkpoint }, { threshold = 100, ignores }) {
    const listed = skills.filter((skill) => isListed(skill) && !ignores(skill.name, skill.source.file));
    // The finding goes on the later of a pair, which should be the one that the user can edit.
    listed.sort((a, b) => Number(b.plugin !== undefined) - Number(a.plugin !== undefined));
    const terms = listed.map(({ description }) => {
      checkpoint();
      return cached(distinctTermsOf, description);
    });
    const isLeftOut = (earlier: number, later: number): boolean => {
      const [first, second] = [listed[earlier]!, listed[later]!];
      return isCopy(first, second) || (setsApart(first, second) && setsApart(second, first));
    };
    const pairs = confusablePairs(terms, threshold / 100, isLeftOut, checkpoint);
    return pairs.map(({ earlier, later, likeness }): Finding => {
      const [other, skill] = [listed[earlier]!, listed[later]!];
      return {
        rule: 'similar-skills',
        severity: 'warning',
        message: t`“${skill.name}” and “${other.name}” are described in much the same words (${Math.round(100 * likeness)}% by a word match), so an agent may pick the wrong one. Say in each when to use it and not the other, or merge them.`,
        source: skill.source,
        related: [other.source],
        subjects: [other.name, skill.name],
        alike: {
          key: 'similar',
          messageFor: (names) =>
            t`By a word match, ${counted(names.length, 'skill')} are each described much as another is: ${quotedList(names, 3)}.`,
        },
      };
    });
  },
};

function distinctTermsOf(text: string): ReadonlySet<string> {
  return new Set(termsOf(text));
}

/** `duplicate-skill` reports these. */
function isCopy(a: Skill, b: Skill): boolean {
  return a.name === b.name || (a.description === b.description && a.body === b.body);
}

/** Whether the description has a word of the skill's own name that the other lacks, as “Java” beside “Python”. */
function setsApart(skill: Skill, other: Skill): boolean {
  const [own, others] = [cached(distinctTermsOf, skill.description), cached(distinctTermsOf, other.description)];
  const name = termsOf(bareName(skill));
  // A name may run its words together.
  const isInName = (term: string): boolean =>
    name.includes(term) || (term.length >= SHORTEST_PREFIX && bareName(skill).includes(term));
  return [...own].some((term) => !others.has(term) && !GENERAL_TERMS.has(term) && isInName(term));
}
