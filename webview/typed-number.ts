import { typedNumber, type Unit } from '../src/engine/report/wording';

export { typedNumber, type Unit };

export function isWrongNumber(text: string, unit: Unit): boolean {
  return text.trim() !== '' && typedNumber(text, unit) === undefined;
}

/** A small amount keeps two digits that are not zero. */
export function moneyText(amount: number): string {
  const decimals = amount > 0 ? Math.min(Math.max(1 - Math.floor(Math.log10(amount)), 2), 10) : 2;
  return amount.toFixed(decimals);
}
