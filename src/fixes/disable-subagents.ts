import { t } from '@vscode/l10n';
import type { Scan } from '../budget/scan';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { counted, paragraphOf, quotedList } from '../formats/words';
import { listedSubagents, type Subagent } from '../hosts/kinds/subagent';
import { defineFix, type Note } from './fix';
import { ONLY, reachOf } from './options';
import { audienceNotes } from './reach-notes';
import { OWNER_PHRASE } from './subagent/agent-file';
import { neverUsed, useNotes, whyNoneIsUnused } from './use-notes';
import { switchOffWith } from './write-setting';

/** Takes subagents out of the listing with the host's own switch. Their files stay. */
export const disableSubagents = defineFix({
  id: 'disable-subagents',
  summary: 'switch off the subagents named in --only, or the unused, for this project or with --scope user everywhere',
  risk: 'loss',
  options: { only: ONLY },
  readsUse: true,
  editor: () => ({
    command: {
      name: 'disableSubagents',
      label: t`Switch off subagents…`,
      detail: t`Shows what each subagent costs, and whether you have used it.`,
      asks: { for: 'subagent', title: t`Subagents to switch off` },
    },
  }),
  fit: {
    rank: 9,
    savesTogether: true,
    candidates: (workspace) => expendable(workspace.scan(workspace.selected)).map((name) => ({ only: [name] })),
    prefers: (workspace, { only = [] }) => only.every((name) => neverUsed(workspace, 'subagent').includes(name)),
  },
  plan(workspace, request, draft, journal) {
    const { host, place } = workspace.selected;
    const before = workspace.scan(workspace.selected);
    if (!host.switchboard?.subagent) throw new Refusal(t`${host.label} has no switch in a file for a single subagent.`);
    const candidates = expendable(before);
    const wanted = request.only ?? neverUsed(workspace, 'subagent').filter((name) => candidates.includes(name));
    if (wanted.length === 0)
      throw new Refusal(paragraphOf([whyNoneIsUnused(workspace), t`Name the subagents to switch off.`]));
    const agents = listedSubagents([...new Set(wanted)].map((name) => agentNamed(before, name)));
    if (agents.length === 0) return { title: t`There is nothing to switch off`, notes: [] };

    const reach = reachOf(request);
    for (const agent of agents)
      switchOffWith(
        draft,
        journal,
        { kind: 'subagent', subject: agent.name },
        host.switchboard.subagent(draft, place, agent, reach),
      );
    const names = agents.map(({ name }) => name);
    const stillOn = listedSubagents(workspace.scan(workspace.selected, draft).entries('subagent'))
      .map(({ name }) => name)
      .filter((name) => names.includes(name));
    if (stillOn.length > 0)
      throw new Refusal(
        t`${host.label} would still send ${quotedList(stillOn)}, because a stronger setting overrules the switch.`,
      );
    const subject = names.length === 1 ? t`subagent ${quotedList(names)}` : counted(names.length, 'subagent');
    return {
      title: reach === 'user' ? t`Switch off ${subject} everywhere` : t`Switch off ${subject} in this project`,
      notes: [
        { kind: 'warning', text: t`The agent can no longer hand work to ${quotedList(names)}.` },
        ...useNotes(workspace, 'subagent', names),
        () => [...dependencyNotes(workspace, agents), ...audienceNotes(workspace, draft)],
      ],
      ifNoSaving: t`This would save nothing in ${host.label}: the setting costs as much as it takes away. Switch off more at once.`,
    };
  },
});

function agentNamed({ entries, session }: Scan, name: string): Subagent {
  const agent = entries('subagent').find((each) => each.name === name);
  if (!agent) throw new Refusal(t`${session.host.label} has no subagent named “${name}” here.`);
  return agent;
}

/** Largest first. One that has a server of its own may be the only way to that server. */
function expendable(scan: Scan): string[] {
  const owners = new Set(
    scan
      .entries('subagent')
      .filter(ownsServer)
      .map(({ name }) => name),
  );
  return scan
    .cost('subagent')
    .items()
    .filter(({ kind, name, resident }) => kind === 'subagent' && resident > 0 && !owners.has(name))
    .sort((a, b) => b.resident - a.resident)
    .map(({ name }) => name);
}

export function ownsServer({ fields, description }: Subagent): boolean {
  return Object.keys(fields).some((key) => /^mcp[-_]?servers$/i.test(key)) || description.includes(OWNER_PHRASE);
}

function dependencyNotes(workspace: Workspace, agents: readonly Subagent[]): Note[] {
  const { entries } = workspace.scan(workspace.selected);
  const texts = [...entries('instructions'), ...entries('skill'), ...entries('command')];
  const mentioned = agents.filter(({ name }) => texts.some(({ body }) => body.includes(name))).map(({ name }) => name);
  const owners = agents.filter(ownsServer).map(({ name }) => name);
  return [
    ...(owners.length > 0 ? [t`The servers of ${quotedList(owners)} go too.`] : []),
    ...(mentioned.length > 0
      ? [t`Instructions, skills or commands name ${quotedList(mentioned)}. Those mentions are not changed.`]
      : []),
  ].map((text) => ({ kind: 'warning', text }));
}
