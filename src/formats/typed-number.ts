export type Unit = 'count' | 'money' | 'percent';

const SIGNS: Record<Unit, RegExp> = { count: /^$/, money: /^[$€£¥]|[$€£¥]$/, percent: /%$/ };
const FACTORS: Record<string, number> = { '': 1, k: 1e3, m: 1e6 };
const LARGEST = 1e9;

/** A number as people type it, such as `5k`, `90%`, `$3` or `3,50`. Undefined for anything else. */
export function typedNumber(text: string, unit: Unit): number | undefined {
  const bare = text.replace(/\s/g, '').toLowerCase().replace(SIGNS[unit], '');
  const [, digits = '', suffix = ''] = /^([\d.,]+)([km]?)$/.exec(bare) ?? [];
  // A comma before exactly three digits sets off thousands, as the panel writes them. Any other is a decimal comma.
  const hasThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const plain = hasThousands ? digits.replaceAll(',', '') : digits.replace(',', '.');
  const value = parseFloat(plain) === Number(plain) ? Number(plain) * FACTORS[suffix]! : NaN;
  return value <= (unit === 'percent' ? 100 : LARGEST) ? value : undefined;
}
