import { t } from '@vscode/l10n';
import { loadedServers, type ServerStatus } from '../budget/server-status';
import type { Workspace } from '../budget/workspace';
import { Refusal } from '../files/files';
import { Overlay } from '../files/overlay';
import { withRemedy } from '../files/surface';
import { listOf, paragraphOf } from '../formats/words';
import { eachHeavyServer } from './fit/candidates';
import { defineFix, type Extra, type LazyNote, type Note } from './fix';
import { INSTALLED_CLI, ONLY, type OptionsOf, type OptionTable } from './options';
import { portableServers } from './gateway/portable';
import { cliFor, cliSkill } from './skill/cli-skill';
import { listsSkill } from './skill/placement';
import { type GeneratedSkill, replaceWithSkill } from './skill/replace';
import { toolsSkill } from './skill/tools-skill';
import { slugOf } from './subagent/agent-file';

/** About what the skill's body costs once the agent loads it. */
const LEAST_SAVING = 500;

const OPTIONS = {
  only: ONLY,
  installedCli: INSTALLED_CLI,
  cli: { type: 'switch', flag: '--cli', help: 'teach the service’s own CLI, such as gh or kubectl' },
} satisfies OptionTable;
type Options = OptionsOf<typeof OPTIONS>;

/** Replaces servers, each with a skill that teaches shell commands. */
export const toSkill = defineFix({
  id: 'to-skill',
  summary: 'replace heavy servers, or those named in --only, with skills that call them from the shell',
  risk: 'loss',
  options: OPTIONS,
  editor: () => ({
    serverAction: { order: 3 },
    serverLink: { order: 3, label: t`Replace with a skill` },
  }),
  fit: { rank: 6, candidates: eachHeavyServer },
  plan(workspace, request, draft, journal) {
    const { selected } = workspace;
    const isChosen = request.only !== undefined;
    const skillFor = skillWriter(workspace, request);
    const resident = (files: Overlay): number => workspace.scan(selected, new Overlay(files)).totals.resident;
    const replaced: ServerStatus[] = [];
    const notes: LazyNote[] = [];
    const refusals: string[] = [];
    for (const name of new Set(
      request.only ?? loadedServers(workspace.scan(selected).servers).map((server) => server.name),
    )) {
      const servers = workspace.scan(selected, draft).servers.filter((candidate) => candidate.name === name);
      const server = servers.find(({ off }) => !off);
      if (!server && listsSkill(workspace, draft, selected, skillNameOf(name, request))) continue;
      if (!server)
        throw new Refusal(
          paragraphOf([t`${selected.host.label} loads no server named “${name}” here.`, servers[0]?.reason ?? '']),
        );
      if (!server.catalog) throw new Refusal(t`Measure “${name}” first: the skill is written from its tools.`);
      if (!isChosen && (server.behind ?? server.gateway)) continue;
      try {
        const trial = new Overlay(draft);
        const added = replaceWithSkill(workspace, trial, server, skillFor(trial, server));
        const saves = resident(draft) - resident(trial);
        if (isChosen && saves <= 0)
          throw new Refusal(
            t`In ${selected.host.label} the skill’s listing would cost as much as the tools of “${name}”.`,
          );
        if (!isChosen && saves < LEAST_SAVING) continue;
        draft.apply(trial.edits());
        journal.add({ kind: 'server', subject: name, action: 'to-skill' });
        replaced.push(server);
        notes.push(...added, () => (request.cli ? [] : cliNotes(workspace, server)));
      } catch (error) {
        if (isChosen || !(error instanceof Refusal)) throw error;
        refusals.push(error.message);
      }
    }
    if (replaced.length === 0 && !isChosen)
      throw new Refusal(
        paragraphOf([
          t`No measured server can become a skill at a saving of ${LEAST_SAVING} tokens or more in ${selected.host.label}.`,
          ...refusals,
        ]),
      );
    if (replaced.length === 0) return { title: t`Replace servers with skills`, notes };
    const names = listOf(replaced.map(({ name }) => `“${name}”`));
    return {
      title: replaced.length === 1 ? t`Replace ${names} with a skill` : t`Replace ${names} with skills`,
      notes: [...notes, ...refusals.map((text): Note => ({ kind: 'info', text }))],
      extra: () => cliExtra(workspace, replaced),
    };
  },
});

function skillWriter(workspace: Workspace, request: Options): (draft: Overlay, server: ServerStatus) => GeneratedSkill {
  const portable = portableServers(workspace);
  return (draft, server) => {
    const name = skillNameOf(server.name, request);
    try {
      return request.cli
        ? cliSkill(workspace, name, server)
        : toolsSkill(workspace, draft, name, portable(server), request.installedCli ?? false);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(t`“${server.name}” stays, because ${error.message}.`) : error;
    }
  };
}

function skillNameOf(server: string, { cli }: Options): string {
  return `${slugOf(server)}-${cli ? 'cli' : 'tools'}`;
}

function cliNotes(workspace: Workspace, server: ServerStatus): Note[] {
  const command = cliFor(workspace, server);
  if (!command) return [];
  const text = t`${command} is on your PATH. A skill that teaches it in place of “${server.name}” would start no server.`;
  return [{ kind: 'info', text: withRemedy(text, { terminal: '--cli writes that one.' }) }];
}

/** Offered only if every server has a CLI, since any other would then have to stay. */
function cliExtra(workspace: Workspace, servers: readonly ServerStatus[]): Extra | undefined {
  const commands = servers.flatMap((server) => cliFor(workspace, server) ?? []);
  if (commands.length < servers.length) return undefined;
  return { label: t`Teach ${listOf([...new Set(commands)])} instead`, options: { cli: true } };
}
