import { anchorOf, headingsOf } from '../../formats/sections';
import { withPinyin } from './pinyin';

const LONGEST_NAME = 48;
/** The Latin letters that are not a plain one with an accent. */
const SPELLINGS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** Code in plain words, such as a command. A path or a value would be a poor name, and could be a secret. */
const PLAIN_CODE = /(?<=`)[a-z]{2,12}(?:[ -][a-z]{2,12}){0,3}(?=`)/g;

/**
 * The name of the skill or rule that a section becomes. VS Code accepts only a to z, digits and hyphens in a skill's,
 * which also keeps a heading from leading out of the folder.
 * A heading in a script that we cannot spell that way gives way to a heading below it, or to a command in its text.
 */
export function sectionName({ heading, text }: { heading: string; text: string }): string {
  // Japanese shares characters with Chinese, and reads them differently.
  const spell = KANA.test(text) ? slugOf : (words: string): string => slugOf(withPinyin(words));
  const own = spell(heading);
  const isNumber = own !== '' && !/\p{L}/u.test(heading);
  if (isNumber || hasWord(own)) return own;
  const others = [...headingsOf(text).map((below) => below.heading), ...(text.match(PLAIN_CODE) ?? [])];
  return others.map(spell).find(hasWord) ?? 'instructions';
}

function slugOf(words: string): string {
  // Decomposing parts a letter from its accents, which an anchor then leaves out.
  return anchorOf(words.normalize('NFKD'))
    .replace(/[^a-z\d]/g, (character) => SPELLINGS[character] ?? '-')
    .replace(/-+/g, '-')
    .replace(/^-/, '')
    .slice(0, LONGEST_NAME)
    .replace(/-$/, '');
}

function hasWord(slug: string): boolean {
  return /[a-z]/.test(slug);
}
