import { upwardLauncher } from './gateway-launch';

const SCRIPT = /\.context-budget\/hooks\/[a-z-]+(\.local)?\.cjs/;
/** In single quotes, or as it is written on Windows. */
const ONE_PATH = /^(?:'([^']*)'|"([A-Za-z]:[^"$`]*)"|([A-Za-z]:[\w./-]+))$/;
const STARTS = [undefined, 'process.env.CLAUDE_PROJECT_DIR'];

/** The command of one of our hooks, exactly as a fix writes it. It holds no secret, and the user must see what will run. */
export function isOwnHookCommand(command: string): boolean {
  const script = SCRIPT.exec(command)?.[0];
  const started = /^node (.+?) ?; exit 0$/.exec(command)?.[1];
  if (script === undefined || started === undefined) return false;
  const file = ONE_PATH.exec(started)?.slice(1).join('');
  const isInHome = file?.endsWith(`/${script}`) === true;
  return isInHome || started === script || STARTS.some((start) => started === `-e "${upwardLauncher(script, start)}"`);
}
