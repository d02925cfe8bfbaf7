import fs from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { t } from '@vscode/l10n';
import { oneLine } from '../formats/text';
import { asFields } from '../formats/values';
import { paragraphOf } from '../formats/words';
import type { Failure } from './catalog';
import { causeIn } from './cause';
import type { Launch } from './launch';
import { ProcessTransport } from './process-transport';
import { redactText, withoutSecrets } from './redact';

const REASON_CHARACTERS = 400;

/** Why a server could not be used, in words that hold no secret. */
export function explainFailure(
  error: unknown,
  launch: Launch,
  transport: Transport | undefined,
  secrets: readonly string[],
): Failure {
  const { code, data, cause, message, issues } = asFields(error);
  const safe = (text: string): string => redactText(stripVTControlCharacters(text), secrets);
  const failed = (reason: string): Failure => ({
    state: 'failed',
    reason: oneLine(reason).slice(0, REASON_CHARACTERS),
  });
  const said = issues ? t`The server’s answer does not follow the protocol.` : safe(String(message).slice(0, 4000));

  if (launch.transport !== 'stdio') {
    // The client for MCP 2026-07-28 keeps the status in `data`.
    const given = typeof code === 'string' ? asFields(data).status : code;
    const status =
      typeof given === 'number' && given >= 300 ? given : Number(/\(HTTP (\d{3})\)/.exec(String(message))?.[1]);
    if (status === 401 || status === 403)
      return {
        state: 'needs-sign-in',
        reason: t`The server answered HTTP ${status}: it needs a sign-in or a valid token.`,
      };
    if (status === 429) return failed(t`The server answered HTTP 429: too many requests. Try again later.`);
    if (status >= 300 && status < 400)
      return failed(
        t`The server answered HTTP ${status} with a redirect to another origin. It was not followed, so its headers went nowhere else.`,
      );
    if (status) return failed(t`The server answered HTTP ${status}.`);
    const { code: systemCode } = asFields(cause);
    return failed(typeof systemCode === 'string' ? t`The server could not be reached (${systemCode}).` : said);
  }
  if (code === 'ENOENT' || (transport instanceof ProcessTransport && transport.isCommandMissing))
    return failed(
      fs.existsSync(launch.cwd)
        ? t`The command “${safe(launch.command)}” was not found.`
        : t`Its working folder does not exist.`,
    );
  if (code === 'EACCES') return failed(t`The command “${safe(launch.command)}” is not executable.`);
  if (!(transport instanceof ProcessTransport)) return failed(said);
  // Some servers say why they stop on their standard output.
  const lastWords = transport.hasExited ? transport.strayLine : '';
  const output = causeIn(safeOutput(transport.stderr, secrets)) ?? causeIn(safeOutput(lastWords, secrets));
  const reason = transport.ending ?? said;
  return failed(output ? paragraphOf([reason, t`It printed: ${output}`]) : reason);
}

/** Why a sign-in or a refresh gave no token, in words that hold no secret. */
export function explainSignInFailure(error: unknown, secrets: readonly string[]): Failure {
  const { cause, errorCode, message, issues } = asFields(error);
  const { code: systemCode } = asFields(cause);
  let said = [errorCode, message].filter((part) => typeof part === 'string' && part !== '').join(', ');
  // These quote the answer, which may hold a token that we never got to know.
  if (issues || error instanceof SyntaxError || said.includes('Raw body:'))
    said = t`The authorization server’s answer does not follow the protocol.`;
  if (typeof systemCode === 'string') said = t`The authorization server could not be reached (${systemCode}).`;
  const safe = redactText(withoutSecrets(stripVTControlCharacters(said), secrets).slice(0, 4000));
  const reason = paragraphOf([t`The sign-in failed.`, safe]);
  return { state: 'needs-sign-in', reason: oneLine(reason).slice(0, REASON_CHARACTERS) };
}

/** Adds what became known about a server's install once it had ended. */
export function withAdvice(reason: string, transport: Transport | undefined): string {
  const advice = transport instanceof ProcessTransport ? transport.advice : undefined;
  return advice ? `${reason} ${advice}` : reason;
}

/**
 * `KeyError: 'NAME'` looks like a key and its value, so the colon after an exception's
 * class is kept out of the redaction's sight.
 */
function safeOutput(output: string, secrets: readonly string[]): string {
  const text = withoutSecrets(stripVTControlCharacters(output), secrets);
  return redactText(text.replace(/(?<=\w(Error|Exception)): /g, '\0: '), secrets).replaceAll('\0', '');
}
