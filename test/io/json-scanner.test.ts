import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openTable } from '../../src/io/index.ts';
import { END_OF_INPUT, JsonScanner } from '../../src/io/json/json-scanner.ts';
import { matchError } from '../errors.ts';
import { createChunkedSource, encodeUtf8, readColumns, readTable } from './helpers.ts';

const NA = Number.NaN;

describe('JsonScanner agrees with JSON.parse', () => {
  /** Returns undefined for invalid JSON. */
  function scanNumber(text: string): number | undefined {
    const scanner = new JsonScanner(encodeUtf8(`${text}\n`), 'test');
    try {
      scanner.readScalar(scanner.peekCode());
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
    return scanner.peekCode() === END_OF_INPUT ? scanner.number : undefined;
  }

  test('on the bits of numbers', async () => {
    const digits = fc.stringMatching(/^-?(0|[1-9]\d{0,18})(\.0{0,4}\d{1,22})?([eE][-+]?\d{1,2})?$/);
    const doubles = fc.double({ noNaN: true, min: -1e6, max: 1e6 }).map(String);
    await fc.assert(
      fc.property(fc.oneof(digits, doubles), (text) => Object.is(scanNumber(text), JSON.parse(text))),
      { numRuns: 3000 },
    );
  });

  test.each(['01', '1.', '.5', '-', '+1', '1e', '1e+', '1.2.3', '1.e3', '--1', 'nul', 'Na'])(
    'in rejecting %j',
    (text) => {
      expect(scanNumber(text)).toBeUndefined();
    },
  );

  test('on records with any key order, spacing and chunk size', async () => {
    const recordArbitrary = fc.tuple(
      fc.shuffledSubarray(['n', 'note', 'né"', 'list'], { minLength: 4 }),
      fc.double({ noNaN: true, min: -1e9, max: 1e9 }),
      fc.string({ unit: 'binary', maxLength: 4 }),
      fc.jsonValue({ maxDepth: 2, noUnicodeString: true }).filter((value) => !/\d{16}/.test(JSON.stringify(value))),
    );
    const layoutArbitrary = fc.constantFrom('\n', '\r\n', '\r', 0, 2);
    await fc.assert(
      fc.asyncProperty(
        fc.array(recordArbitrary, { minLength: 2 }),
        layoutArbitrary,
        fc.integer({ min: 20, max: 200 }),
        async (rows, layout, chunkSize) => {
          const records = rows.map(([keys, number, text, value]) => {
            const values = { n: number + 0, note: `<${text}>`, 'né"': 'x', list: ['a', value] };
            return Object.fromEntries(keys.map((key) => [key, values[key as keyof typeof values]]));
          });
          const json =
            typeof layout === 'string'
              ? records.map((record) => JSON.stringify(record)).join(layout)
              : JSON.stringify(records, null, layout);
          expect(await readColumns(createChunkedSource(encodeUtf8(json), chunkSize))).toEqual({
            n: records.map(({ n }) => n),
            note: records.map(({ note }) => String(note).normalize()),
            'né"': records.map(() => 'x'),
            list: records.map(({ list }) => JSON.stringify(list)),
          });
        },
      ),
      { numRuns: 40 },
    );
  });
});

describe('openTable with JSON', () => {
  test('strings determine the decimal separator, and stored numbers do not', async () => {
    expect(await readColumns('[{"v":"-566,000"},{"v":"467,378,818"}]')).toEqual({ v: [-566_000, 467_378_818] });
    expect(await readColumns('[{"v":"1,250"},{"v":"2,5"},{"v":0.5}]')).toEqual({ v: [1.25, 2.5, 0.5] });
    await expect(readColumns('[{"v":"1,250","x":0.5}]')).rejects.toThrow(matchError('BAD_VALUE', 'markInDoubt'));
  });

  test.each(['Infinity', '-Infinity', '1e999'])('reports the row and column of %s', async (literal) => {
    await expect(readTable(`[{"v":1},{"v":${literal}}]`)).rejects.toThrow(
      matchError('NON_FINITE', 'infiniteCell', { row: 2, column: 'v' }),
    );
    await expect(readTable(`{"v":[1,2]}\n{"v":[3,${literal}]}`)).rejects.toThrow(
      matchError('NON_FINITE', 'infiniteCell', { row: 2, column: 'v[1]' }),
    );
  });

  test('keeps the order of integer keys', async () => {
    const table = await openTable(encodeUtf8('{"target":0,"400":0.1,"a":{"2":1,"1":2},"__proto__":3}'), { label: 1 });
    expect([table.label, table.features]).toEqual(['target', ['400', 'a.2', 'a.1', '__proto__']]);
  });

  test.each(['{"a.b":1,"a":{"b":2}}', '{"a":{"b":2},"a.b":1}'])(
    'names colliding columns independently of order: %s',
    async (text) => {
      expect(await readColumns(text)).toEqual({ 'a.b': [1], 'a.b (2)': [2] });
    },
  );

  test('the last of several equal keys wins', async () => {
    expect(await readColumns('[{"a":"x","a":1},{"a":2,"a":null},{"a":3}]')).toEqual({ a: [1, NA, 3] });
  });

  test('reads more distinct strings than one row group contains', async () => {
    const words = Array.from({ length: 9000 }, (_, i) => `w${i < 3000 ? i % 400 : i}`);
    expect(await readColumns(words.map((word) => `{"a":"${word}"}`).join('\n'))).toEqual({ a: words });
  });

  test('decodes the requested encoding, and rejects invalid UTF-8', async () => {
    const bytes = Buffer.from('{"a":"café"}\n{"a":"thé"}', 'latin1');
    expect(await readColumns(bytes, { encoding: 'windows-1252' })).toEqual({ a: ['café', 'thé'] });
    await expect(readColumns(bytes)).rejects.toThrow(matchError('BAD_FILE', 'wrongEncoding'));
  });

  test.each([
    [`${'{"a":1}\n'.repeat(9000)}{"a":1\n{"a":2}`, 9001],
    ['[\n{"a":1},\n{"a":2},\n]', 4],
    [`{"a":${'['.repeat(1e5)}`, 1],
  ])('reports the line of a syntax error: %#', async (text, line) => {
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', 'brokenJson', { line }));
  });
});
