import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { resultsSchema } from '../../gateway/definitions';
import { HOSTS } from '../../hosts/registry';
import { RULE_DOCS } from '../../rules';
import { TOKENIZERS } from '../../tokens/tokenizers';

// The small build of zod has no messages of its own.
z.config(english());

const hostId = z.enum(HOSTS.map(({ id }) => id));
const ruleIds = RULE_DOCS.map(({ id }) => id);
const ruleId = z.string().check(
  z.refine((id) => ruleIds.includes(id)),
  z.meta({
    enum: ruleIds,
    enumDescriptions: RULE_DOCS.map(({ summary, unit }) =>
      unit ? `${summary} Its threshold is in ${unit}.` : summary,
    ),
  }),
);
const tokens = z.int().check(z.minimum(0), z.maximum(2 ** 31));

function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return z.optional(schema).check(z.describe(description));
}

export const presetSchema = z.enum(['default', 'strict']);

export const ruleSettingSchema = z.strictObject({
  severity: z.optional(z.enum(['error', 'warning', 'info', 'off'])),
  threshold: optional(z.number().check(z.minimum(0)), 'The limit, in the rule’s own unit.'),
  ignore: optional(z.array(z.string()), 'The servers, tools, skills or files that the rule leaves alone.'),
});

const overrides = z.strictObject({
  model: optional(z.string().check(z.minLength(1)), 'The model’s id.'),
  toolSearch: optional(z.boolean(), 'Whether the host may defer tool definitions.'),
  tokenizer: optional(z.enum(TOKENIZERS), 'How text is counted.'),
  window: optional(tokens.check(z.minimum(1)), 'The size of the context window in tokens.'),
});

const budget = z.union([tokens, z.partialRecord(hostId, tokens)]);

/** The file comes with a repository, so no key may ever start a server or stand for consent to start one. */
export const projectSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: z.literal(1).check(z.describe('The version of this format.')),
  hosts: optional(
    z.array(hostId).check(z.minLength(1)),
    'The coding agents in use. The first is shown, and `check` checks each.',
  ),
  preset: optional(presetSchema, 'The limits that apply where this file sets none.'),
  budget: optional(budget, 'The most resident tokens above the host’s own prompt: one number, or one for each host.'),
  folders: optional(
    z.record(z.string().check(z.minLength(1)), budget),
    'The budget of an agent that starts in a folder below this one, by its path or a glob. The last match counts.',
  ),
  maxGrowth: optional(tokens, 'The most tokens that a change may add, when CI compares it with its base commit.'),
  maxOnDemand: optional(tokens, 'The most on-demand tokens that `check` allows.'),
  models: optional(z.partialRecord(hostId, overrides), 'For each host, what to assume in place of its own settings.'),
  rules: optional(z.record(ruleId, ruleSettingSchema), 'The settings of each rule, by its id.'),
  results: optional(resultsSchema, 'How much of each tool’s result the hook that shortens large results keeps.'),
  acceptUnmeasured: optional(
    z.array(z.string()),
    'The names of servers, and the paths of files and folders, that `check` lets pass although their cost is unknown.',
  ),
});

export type ProjectSettings = Partial<z.infer<typeof projectSchema>>;

/** The content of media/context-budget.schema.json. The two `allow` keys tell VS Code that the file is JSONC. */
export function projectJsonSchema(): object {
  return {
    title: 'Context Budget project file',
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(projectSchema, { target: 'draft-7' }),
  };
}
