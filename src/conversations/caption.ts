// The only words that are kept of a conversation: a few that tell it, or one of its delegations, from the others.
import { oneLine } from '../formats/text';
import { asFields, asString } from '../formats/values';
import { MASK, redactText } from '../servers/redact';

const MOST_CHARACTERS = 80;
/** As people put it in a prompt: with a digit and no “is” in English, or after its name in Chinese. */
const TYPED_PASSWORD = /(\bpass(?:word|wd|phrase) (?=\S*\d)|(?:密码|口令|密钥|令牌)[是为:：= ]*)[!-~]{4,}/gi;

/** The start of a text on one line, without secrets. */
export function captionOf(text: string): string {
  // Secrets are hidden before the last cut, since half of one is not recognised.
  const whole = redactText(oneLine(text.slice(0, 4 * MOST_CHARACTERS))).replace(TYPED_PASSWORD, `$1${MASK}`);
  return whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS - 1).trimEnd()}…` : whole;
}

/** What the agent called a task that it hands to another. Other calls, such as a shell's, have descriptions too. */
export function taskCaptionOf(input: unknown): string | undefined {
  const { prompt, message, description, task_name } = asFields(input);
  const given = (prompt ?? message) === undefined ? undefined : asString(description ?? task_name);
  return given ? captionOf(given) : undefined;
}
