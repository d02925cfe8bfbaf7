// node peer.mjs <package> <file>...: counts files in o200k_base with another library, as the CLI's `count` does with ours.
import fs from 'node:fs';

const peers = {
  'gpt-tokenizer': async () => {
    const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
    return (text) => countTokens(text, { disallowedSpecial: new Set() });
  },
};

const [name, ...files] = process.argv.slice(2);
const count = await peers[name]();
console.log(JSON.stringify({ total: files.reduce((total, file) => total + count(new TextDecoder().decode(fs.readFileSync(file))), 0) }));
