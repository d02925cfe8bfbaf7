import type { Workspace } from '../fixes/fix';
import { droppedContent } from './dropped-content';
import { duplicateServer } from './duplicate-server';
import { invalidFiles } from './invalid-files';
import { overlappingServers } from './overlapping-servers';
import type { Policy } from './policy';
import type { Finding, Rule, Severity } from './rule';
import { shadowedServer } from './shadowed-server';
import { skillListing } from './skill-listing';
import { stalePointer } from './stale-pointer';

const RULES: readonly Rule[] = [invalidFiles, duplicateServer, overlappingServers, shadowedServer, droppedContent, skillListing, stalePointer];

const URGENCY: Record<Severity, number> = { error: 2, warning: 1, info: 0 };

/** The findings for the selected session, the largest saving first. */
export function findingsFor(workspace: Workspace, policy: Policy): Finding[] {
  const scan = workspace.scan(workspace.selected);
  const saving = ({ fixes }: Finding): number => Math.max(0, ...fixes.map(({ saves }) => saves ?? 0));
  return RULES.flatMap((rule) => rule(scan, workspace, policy)).sort((a, b) => saving(b) - saving(a) || URGENCY[b.severity] - URGENCY[a.severity]);
}
