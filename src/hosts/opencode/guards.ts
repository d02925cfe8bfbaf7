import { t } from '@vscode/l10n';
import { ANY_SERVER, reachesOther } from '../common/guards';
import type { Host } from '../host';
import { mainAgent, readAgents } from './agents';
import { readConfig } from './config';
import { removesTool, type Rule, ruleFor, rulesOf } from './permissions';
import { setPermissions } from './switches';
import { toolPrefix, wireName } from './tools';

export const guardsOf: Host['guardsOf'] = (reader) => {
  const config = readConfig(reader);
  const agents = readAgents(reader, config);
  const main = mainAgent(agents, config);
  const rules = [config.merged, main?.fields ?? {}].flatMap(rulesOf);
  const isSpecific = (rule: Rule | undefined): rule is Rule => rule !== undefined && !ruleFor([rule], wireName(ANY_SERVER.server, ANY_SERVER.tool));

  return ({ name, toolFilter }, tools) => {
    const names = tools.map((tool) => tool.name);
    const prefix = toolPrefix(name);
    const carried = toolFilter?.except?.map((tool) => prefix + tool) ?? [];
    const deciding = (some: readonly Rule[], tool: string): Rule | undefined => [ruleFor(some, wireName(name, tool))].find(isSpecific);
    const particular = agents.find((agent) => agent !== main && names.some((tool) => deciding(rulesOf(agent.fields), tool)));
    return {
      denied: names.filter((tool) => removesTool(rules, wireName(name, tool))),
      asked: names.filter((tool) => deciding(rules, tool)?.asks),
      askAbout: (draft, gateway, direct) => setPermissions(draft, reader.place, direct.map((tool) => wireName(gateway, tool)), 'ask'),
      reachesUnlisted: rules.filter(isSpecific).some(({ tool, asks, denies }) => (asks || (denies && !carried.includes(tool))) && reachesOther(tool, prefix, names.map((own) => wireName(name, own)))),
      obstacle: particular && t`the agent “${particular.name}” has rules of its own for its tools`,
    };
  };
};
