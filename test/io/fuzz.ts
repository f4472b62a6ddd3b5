/** Fuzzes the parsers with random and highly repetitive token sequences. Logs each input before parsing it. */
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { loadTyped, openTable, previewTable } from '../../src/io/index.ts';
import { SpheringError } from '../../src/utils/sphering-error.ts';

const TOKENS = [...'10,;\t\n\r" .-#e[{}]:，'.split(''), '""', '1,', '1 ', 'NA', '1/2/24', 'kg', '\0', 'x\n', ',\n'];
const PREFIXES = ['', 'a,b\n1,', 'a,b\n1,2\n\n', '"', '[{"a":', '{"a":1}\n', '[[1', "\x93NUMPY\x01\0\xff\xff{'descr'"];

async function checkInput(text: string): Promise<void> {
  const bytes = text[0] === '\x93' ? Buffer.from(text, 'latin1') : Buffer.from(text);
  const loadAllColumns = async (): Promise<void> => {
    const table = await openTable(bytes, { summaryRows: text.length % 2 ? 'drop' : undefined });
    const { rows } = await loadTyped(table, { columns: table.columns.map(({ name }) => name), keepEmptyRows: true });
    assert(!rows.x.data.some((value) => Math.abs(value) === Infinity));
  };
  for (const outcome of await Promise.allSettled([loadAllColumns(), previewTable(bytes)])) {
    const { reason } = outcome as PromiseRejectedResult;
    if (reason && !(reason instanceof SpheringError && reason.problem && reason.problem.id !== 'changedFile'))
      throw reason;
  }
}

const [prefixArbitrary, tokenArbitrary] = [fc.constantFrom(...PREFIXES), fc.constantFrom(...TOKENS)];
const tokensArbitrary = fc.array(tokenArbitrary, { maxLength: 40, size: 'max' });
const seed = Number(process.argv[2] ?? 1);
for (const [prefix, tokens] of await fc.sample(fc.tuple(prefixArbitrary, tokensArbitrary), { seed, numRuns: 1500 })) {
  console.log(JSON.stringify(prefix + tokens.join('')));
  await checkInput(prefix + tokens.join(''));
}
for (const [prefix, tokens] of await fc.sample(
  fc.tuple(prefixArbitrary, fc.array(tokenArbitrary, { minLength: 1, maxLength: 2 })),
  {
    seed,
    numRuns: 40,
  },
)) {
  console.log(JSON.stringify([prefix, tokens]));
  await checkInput(`${prefix}${tokens.join('').repeat(100_000)}x`);
}
