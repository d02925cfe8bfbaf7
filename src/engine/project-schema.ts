import { t } from '@vscode/l10n';
import { z } from 'zod';
import { HOSTS } from '../hosts/registry';
import { RULE_DOCS } from '../rules';
import { TOKENIZERS } from '../tokens/tokenizers';

const hostId = z.enum(HOSTS.map(({ id }) => id));
const ruleIds = RULE_DOCS.map(({ id }) => id);
const ruleId = z
  .string()
  .refine((id) => ruleIds.includes(id))
  .meta({ enum: ruleIds, enumDescriptions: RULE_DOCS.map(({ summary, unit }) => (unit ? `${summary} Its threshold is in ${unit}.` : summary)) });
const tokens = z.int().min(0).max(2 ** 31);

export const presetSchema = z.enum(['default', 'strict']);

export const ruleSettingSchema = z.strictObject({
  severity: z.enum(['error', 'warning', 'info', 'off']).optional(),
  threshold: z.number().min(0).optional().describe('The limit, in the rule’s own unit.'),
  ignore: z.array(z.string()).optional().describe('The servers, tools, skills or files that the rule leaves alone.'),
});

const overrides = z.strictObject({
  model: z.string().min(1).optional().describe('The model’s id.'),
  toolSearch: z.boolean().optional().describe('Whether the host may defer tool definitions.'),
  tokenizer: z.enum(TOKENIZERS).optional().describe('How text is counted.'),
  window: tokens.min(1).optional().describe('The size of the context window in tokens.'),
});

/** The file comes with a repository, so no key may ever start a server or stand for consent to start one. */
export const projectSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).describe('The version of this format.'),
  hosts: z.array(hostId).min(1).optional().describe('The coding agents in use. The first is shown, and `check` checks each.'),
  preset: presetSchema.optional().describe('The limits that apply where this file sets none.'),
  budget: z
    .union([tokens, z.partialRecord(hostId, tokens)], t`expected a whole number of tokens, or an object with one for each host’s id`)
    .optional()
    .describe('The most resident tokens above the host’s own prompt: one number, or one for each host.'),
  models: z.partialRecord(hostId, overrides).optional().describe('For each host, what to assume in place of its own settings.'),
  rules: z.record(ruleId, ruleSettingSchema).optional().describe('The settings of each rule, by its id.'),
  acceptUnmeasured: z.array(z.string()).optional().describe('The names of servers that `check` lets pass although their tools are unknown.'),
});

export type ProjectSettings = Partial<z.infer<typeof projectSchema>>;

/** The content of media/context-budget.schema.json. The two `allow` keys tell VS Code that the file is JSONC. */
export function projectJsonSchema(): object {
  return { title: 'Context Budget project file', allowComments: true, allowTrailingCommas: true, ...z.toJSONSchema(projectSchema, { target: 'draft-7' }) };
}
