import type { ReportItem } from '../src/engine/report';

export type Category = 'host' | 'instructions' | 'tools' | 'skills' | 'subagents' | 'transient';

export const CATEGORY_LABELS: Record<Category, string> = { host: 'Host', instructions: 'Instructions', tools: 'Tools', skills: 'Skills', subagents: 'Subagents', transient: 'Transient' };

export const KINDS: Record<ReportItem['kind'], { category: Category; icon: string }> = {
  baseline: { category: 'host', icon: 'hubot' },
  overhead: { category: 'host', icon: 'bracket' },
  instructions: { category: 'instructions', icon: 'book' },
  tool: { category: 'tools', icon: 'tools' },
  'server-instructions': { category: 'tools', icon: 'note' },
  skill: { category: 'skills', icon: 'lightbulb' },
  subagent: { category: 'subagents', icon: 'organization' },
};
