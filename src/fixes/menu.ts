// The extension's thread and the panel load no fix, so they learn from this plain data where each one is offered.
import { disableTools } from './disable-tools';
import type { EditorPlaces, Risk } from './fix';
import { fit, FIXES, type FixId } from './registry';
import { splitInstructions } from './split-instructions';

export interface FixMenu {
  fixes: (EditorPlaces & { id: FixId; risk: Risk; readsUse?: boolean; readsResults?: boolean })[];
  /** The fixes that have a form of their own. */
  forms: { target: typeof fit.id; tools: typeof disableTools.id; section: typeof splitInstructions.id };
}

export function fixMenu(): FixMenu {
  return {
    fixes: FIXES.map((fix) => ({
      id: fix.id,
      risk: fix.risk,
      readsUse: fix.readsUse,
      readsResults: fix.readsResults,
      ...fix.editor?.(),
    })),
    forms: { target: fit.id, tools: disableTools.id, section: splitInstructions.id },
  };
}
