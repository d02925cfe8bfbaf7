// What a fix writes down so that it can be taken back. docs/reference/formats.md describes the format.
// In a stored receipt `file` and `from` are relative. In memory they are real, absolute paths.
import * as z from 'zod/mini';

const keys = z.array(z.string()).check(z.minLength(1));
const path = z.array(z.union([z.string(), z.int()]));
const count = z.int().check(z.minimum(0));
/** The file that a step changed, and the files that hold what it took out. */
const located = { file: z.string(), from: z.optional(z.array(z.string())) };
/** The depth of a container that was there, and empty, before the step. It is never pruned. */
const emptyDepth = z.optional(count);

const heldEntry = z.object({
  /** As written, with a mask in place of whatever may be a secret. */
  text: z.string(),
  following: z.array(z.string()),
  above: z.array(z.string()),
  gap: count,
  /** Where the masks are. `copy` names a file of `from`, and the place in it that has the same value. */
  secrets: z.array(z.object({ at: path, copy: z.optional(z.object({ index: count, at: path })) })),
});

/** A place in a text: its line, and the digests of the lines around it. */
const anchor = { line: count, above: z.array(z.string()), below: z.array(z.string()) };

const step = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('value'),
    ...located,
    at: keys,
    value: z.unknown(),
    previous: z.optional(z.unknown()),
    emptyDepth,
  }),
  z.object({ type: z.literal('items'), ...located, at: keys, items: z.array(z.unknown()), emptyDepth }),
  z.object({
    type: z.literal('left-out'),
    ...located,
    at: keys,
    item: z.string(),
    /** The list as it was with every item in it, which gives their order. */
    whole: z.array(z.string()),
    /** Present if the list only stands for "all but some". It has what stood there before. */
    open: z.optional(z.object({ previous: z.optional(z.unknown()) })),
  }),
  z.object({ type: z.literal('entry'), ...located, at: keys, held: heldEntry }),
  z.object({ type: z.literal('gateway'), ...located, at: keys, gateway: z.string(), held: z.optional(heldEntry) }),
  z.object({ type: z.literal('pointer'), ...located }),
  z.object({ type: z.literal('created'), ...located, digest: z.string() }),
  z.object({
    type: z.literal('field'),
    ...located,
    key: z.string().check(z.regex(/^[\w-]+$/)),
    line: z.nullable(z.string()),
    previous: z.nullable(z.string()),
  }),
  // `digest` is of the moved text, and `heads` of the frontmatter that each new file was given.
  z.object({ type: z.literal('section'), ...located, ...anchor, digest: z.string(), heads: z.array(z.string()) }),
  z.object({
    type: z.literal('lines'),
    ...located,
    /** An added line is a digest. A removed one is `=` and its text, or `#` and its digest. */
    hunks: z.array(z.object({ ...anchor, added: z.array(z.string()), removed: z.array(z.string()) })),
    existence: z.optional(z.enum(['created', 'deleted'])),
  }),
]);

export const SUBJECT_KINDS = [
  'server',
  'tool',
  'skill',
  'section',
  'plugin',
  'subagent',
  'built-in',
  'file',
  'finding',
  'hook',
] as const;
export const ACTIONS = [
  'switched-off',
  'removed',
  'to-gateway',
  'to-subagent',
  'to-skill',
  'to-pointer',
  'to-rule',
  'deduplicated',
  'scoped',
  'ignored',
  'added',
  'changed',
] as const;

export const receiptSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  fix: z.string(),
  host: z.string(),
  at: z.iso.datetime(),
  /** Subjects whose steps are the same share a part. */
  parts: z.array(
    z.object({ kind: z.enum(SUBJECT_KINDS), action: z.enum(ACTIONS), subjects: keys, steps: z.array(step) }),
  ),
});

export type StoredReceipt = z.infer<typeof receiptSchema>;
export type Step = z.infer<typeof step>;
export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;
export type HeldEntry = z.infer<typeof heldEntry>;
export type Anchor = Pick<StepOf<'section'>, 'line' | 'above' | 'below'>;

/** What was done to one thing. */
export interface Heading {
  kind: (typeof SUBJECT_KINDS)[number];
  subject: string;
  action: (typeof ACTIONS)[number];
}

export interface Part extends Heading {
  steps: Step[];
}

export interface Change {
  id: string;
  fix: string;
  /** The id of the host that it was made for. */
  host: string;
  /** In milliseconds since 1970. */
  at: number;
  parts: Part[];
}

/** `holds`: as the fix left it. `gone`: taken back by other means. `edited`: the user has changed it since. */
export type StepState = 'holds' | 'gone' | 'edited';
