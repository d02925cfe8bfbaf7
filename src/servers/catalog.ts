import type { ClientCapabilities } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { type Fields, isFields } from '../formats/values';

/** Passed through untouched: the order of a schema's keys changes its count. */
const fields = z.custom<Fields>(isFields, 'expected an object');

export const toolSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: fields,
  annotations: fields.nullish(),
  _meta: fields.nullish(),
});
export type Tool = z.infer<typeof toolSchema>;

export const catalogSchema = z.object({
  tools: z.array(toolSchema),
  /** The name that the server gives itself. */
  serverName: z.string().optional(),
  instructions: z.string().optional(),
  /** Hosts add tools of their own for a server that has resources. */
  hasResources: z.boolean(),
  hasPrompts: z.boolean().optional(),
  /** For a remote server: whether it was listed with our OAuth token. */
  signedIn: z.boolean().optional(),
  /** It speaks only MCP 2026-07-28, which the gateway does not. */
  modernOnly: z.literal(true).optional(),
  /** Milliseconds since 1970. The editor does not say when it listed a server's tools. */
  measuredAt: z.number().optional(),
  /** Absent when we listed it ourselves. `transcript-names` has the tools' names and not their definitions. */
  origin: z.enum(['editor', 'import', 'transcript', 'transcript-names']).optional(),
});
/** What a server offers. */
export type Catalog = z.infer<typeof catalogSchema>;

export type { ClientCapabilities };

export interface Failure {
  state: 'failed' | 'needs-sign-in';
  reason: string;
}
