// What an image costs with Anthropic, OpenAI and Google. docs/reference/hosts.md says what is uncertain.
import type { Attachment, Size } from '../formats/attachments';
import { tokenizerOf } from '../tokens/tokenizers';

interface Grid {
  /** The side of one patch, and the longest side that an image keeps, in pixels. */
  patch: number;
  longestSide: number;
  mostPatches: number;
}

const CLAUDE: Grid = { patch: 28, longestSide: 1568, mostPatches: 1568 };
const CLAUDE_FROM_4_7: Grid = { patch: 28, longestSide: 2576, mostPatches: 4784 };
const OPENAI_SMALL: Grid = { patch: 32, longestSide: 2048, mostPatches: 1536 };
const OPENAI_HIGH: Grid = { patch: 32, longestSide: 2048, mostPatches: 2500 };
const OPENAI_ORIGINAL: Grid = { patch: 32, longestSide: 6000, mostPatches: 10_000 };
const GEMINI_TILE_TOKENS = 258;
const GEMINI_3_TOKENS = 1120;

/** An estimate. Undefined where the size is not known, or the model's maker has published no formula. */
export function imageTokens({ size, detail }: Attachment, modelId: string): number | undefined {
  if (!size) return undefined;
  const model = modelId.toLowerCase().replace(/^.*\//, '');
  if (model.includes('gemini')) return /gemini-[12]\b/.test(model) ? geminiTiles(size) : GEMINI_3_TOKENS;
  const tokenizer = tokenizerOf(model);
  if (tokenizer === undefined) return undefined;
  if (tokenizer === 'claude-3') return claudePatches(size, CLAUDE);
  if (tokenizer === 'claude-4.7') return claudePatches(size, CLAUDE_FROM_4_7);
  return openAiTokens(size, detail, model);
}

function openAiTokens(size: Size, detail: string | undefined, model: string): number {
  if (model.startsWith('gpt-4.1-mini')) return Math.ceil(1.62 * openAiPatches(size, OPENAI_SMALL));
  if (model.startsWith('gpt-4.1-nano')) return Math.ceil(2.46 * openAiPatches(size, OPENAI_SMALL));
  if (model.startsWith('o4-mini')) return Math.ceil(1.72 * openAiPatches(size, OPENAI_SMALL));
  if (model.startsWith('gpt-5-nano')) return Math.ceil(1.5 * openAiPatches(size, OPENAI_SMALL));
  if (/^gpt-5(\.[23]|(\.\d)?-(mini|nano))/.test(model)) return Math.ceil(1.2 * openAiPatches(size, OPENAI_SMALL));
  const tiles = detail === 'low' ? 0 : openAiTiles(size);
  if (model.startsWith('gpt-4o-mini')) return 2833 + 5667 * tiles;
  if (/^gpt-[34]/.test(model)) return 85 + 170 * tiles;
  if (/^o\d/.test(model)) return 75 + 150 * tiles;
  if (/^gpt-5(\.1)?(-|$)/.test(model)) return 70 + 140 * tiles;
  // From GPT-5.5 on, an image keeps its own size unless the request asks for less.
  const isAutomatic = detail === undefined || detail === 'auto';
  const grid = detail === 'original' || (isAutomatic && !model.startsWith('gpt-5.4')) ? OPENAI_ORIGINAL : OPENAI_HIGH;
  return Math.ceil(1.2 * openAiPatches(size, detail === 'low' ? { ...grid, longestSide: 512 } : grid));
}

/** The patches that cover an image, once it has been shrunk just enough to fit the grid. */
function claudePatches({ width, height }: Size, { patch, longestSide, mostPatches }: Grid): number {
  const long = Math.max(width, height);
  const short = Math.min(width, height);
  for (let side = Math.min(long, longestSide); ; side--) {
    const otherSide = Math.max(Math.round((short * side) / long), 1);
    const patches = Math.ceil(side / patch) * Math.ceil(otherSide / patch);
    if (patches <= mostPatches) return patches;
  }
}

/** OpenAI shrinks an image to the area of its budget, and then until one side is a whole number of patches. */
function openAiPatches(size: Size, { patch, longestSide, mostPatches }: Grid): number {
  const scale = Math.min(1, longestSide / Math.max(size.width, size.height)) / patch;
  const sides = [size.width * scale, size.height * scale] as const;
  // The small subtraction keeps a rounding error from adding a row of patches.
  const patchesAt = (factor: number): number =>
    Math.ceil(sides[0] * factor - 1e-9) * Math.ceil(sides[1] * factor - 1e-9);
  if (patchesAt(1) <= mostPatches) return patchesAt(1);
  const toArea = Math.sqrt(mostPatches / (sides[0] * sides[1]));
  const toWhole = Math.min(...sides.map((side) => Math.floor(side * toArea) / (side * toArea)));
  return patchesAt(toArea * toWhole);
}

function openAiTiles({ width, height }: Size): number {
  const scale = Math.min(1, 2048 / Math.max(width, height), 768 / Math.min(width, height));
  const tilesAlong = (side: number): number => Math.max(Math.ceil(Math.round(side * scale) / 512), 1);
  return tilesAlong(width) * tilesAlong(height);
}

function geminiTiles({ width, height }: Size): number {
  if (width <= 384 && height <= 384) return GEMINI_TILE_TOKENS;
  // Without the bounds, a thin strip would count as hundreds of tiles.
  const tile = Math.min(Math.max(Math.floor(Math.min(width, height) / 1.5), 256), 768);
  return GEMINI_TILE_TOKENS * Math.ceil(width / tile) * Math.ceil(height / tile);
}
