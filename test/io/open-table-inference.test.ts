/** Inference may drop, merge or rescale data only if the input is unambiguous; otherwise the error names an option. */
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openTable, previewTable } from '../../src/io/index.ts';
import { Random } from '../../src/runtime/random.ts';
import type { SpheringError } from '../../src/utils/sphering-error.ts';
import { matchError } from '../errors.ts';
import { createChunkedSource, encodeUtf8, readRecords, readTable } from './helpers.ts';

const NA = Number.NaN;
const toFileText = (lines: string): string => `${lines.replaceAll(' / ', '\n')}\n`;
const MEGABYTE_OF_ROWS = '45%,1234567.125\n'.repeat(70_000);

test.each([
  ['grade,n / Good,8 / Poor,2 / Average,5', [8, 2, 5]],
  ['k,a / x,1 / x,1 / x,1 / x,3', [1, 1, 1, 3]],
  ['"start","end" / 1700000000,1700000001 / 1700000005,1700000009', [17e8, 17e8 + 1, 17e8 + 5, 17e8 + 9]],
  ['"a" "b" / 1 200 / 3 500', [1, 200, 3, 500]],
  ['k,a,b / x,1,10 / y,2,20 / z,3,30', [1, 10, 2, 20, 3, 30]],
  ['k,a,b / x,1,2 / y,3,5 / #,9,11', [1, 2, 3, 5, 9, 11]],
  ['k,a / ann,1 / bo,2 /  / dee, / eve,', [1, 2, NA, NA]],
  [
    '# readings from the hill / 1958 3 315.7 / 1958 4 317.4 / 1959 5 317.5',
    [1958, 3, 315.7, 1958, 4, 317.4, 1959, 5, 317.5],
  ],
  ['# hill, north, daily, raw / 1,2.5 / 4,3.5', [1, 2.5, 4, 3.5]],
  ['#readings from the big hill / 1958 3 315.7 / 1959 5 317.5', [1958, 3, 315.7, 1959, 5, 317.5]],
  ['% readings from the hill / // by hand / 1958 3 315.7 / 1959 5 317.5', [1958, 3, 315.7, 1959, 5, 317.5]],
  ['day,n / Jan 1 2024,1 / Jan 2 2024,5 / Jan 3 2024,7', [1, 5, 7]],
  ['Sales /  / day,n / 5 Jan 2024,1 / 6 Jan 2024,5 / 7 Jan 2024,7', [1, 5, 7]],
  ['Item 1,15 / Item 2,25', [15, 25]],
  ['k a b / ann 1,5 3 / bo 2,5 4 / cy 7,5 1', [1.5, 3, 2.5, 4, 7.5, 1]],
  ['1,5 2,5 / 3,5 7,5', [1.5, 2.5, 3.5, 7.5]],
  ['w,t / 1 lb,20 °C / 2 lbs,25℃', [1, 20, 2, 25]],
  ['18.0  8  1\t"alpha one" / 15.0  6  3\t"beta two"', [18, 8, 1, 15, 6, 3]],
  ['1,2, "x,y" / 3,5, "z"', [1, 2, 3, 5]],
  ['a\tk / 1\titem 1 / 2\titem 2', [1, 2]],
  ['Country,1960,1961,1962 / A,54211,55438,56225 / B,8996,9169,9351', [54211, 55438, 56225, 8996, 9169, 9351]],
  ['Country,2019,2020 / A,5,6 / B,7,1', [5, 6, 7, 1]],
])('openTable infers the layout of %j', async (lines, expectedValues) => {
  expect((await readTable(toFileText(lines))).rows.flat()).toEqual(expectedValues);
});

test.each([
  [
    'w,a / 181 cm,1 / 1.75,2',
    matchError('BAD_VALUE', 'otherUnit', { line: 3, unit: '', expected: 'cm' }),
    { sameUnit: ['w'] },
    [181, 1, 1.75, 2],
  ],
  [
    'w,a / 50%,1 / 0.45,2',
    matchError('BAD_VALUE', 'otherUnit', { unit: '', expected: '%' }),
    { sameUnit: [1] },
    [0.5, 1, 0.45, 2],
  ],
  [
    'a;b / 1,251;1 / 951;2',
    matchError('BAD_VALUE', 'markInDoubt', { point: 1251, comma: 1.251 }),
    { decimal: '.' },
    [1251, 1, 951, 2],
  ],
  [
    'a,b / 1.200,1 / 0,2',
    matchError('BAD_VALUE', 'markInDoubt', { point: 1.2, comma: 1200 }),
    { decimal: ',' },
    [1200, 1, 0, 2],
  ],
  [
    'a\tb / 1.251\t1 / 951\t2',
    matchError('BAD_VALUE', 'markInDoubt', { point: 1.251, comma: 1251 }),
    { decimal: ',' },
    [1251, 1, 951, 2],
  ],
  [
    'k,a,b /  / ann,absent,absent / bo,1,2 / cy,3,5',
    matchError('BAD_VALUE', 'notANumber', { cell: 'absent' }),
    { na: ['absent'] },
    [NA, NA, 1, 2, 3, 5],
  ],
  [
    'k,a,b /  / ann,absent,ill / bo,1,2 / cy,3,5',
    matchError('BAD_FILE', 'secondHeader', { cell: 'absent' }),
    { na: ['absent', 'ill'] },
    [NA, NA, 1, 2, 3, 5],
  ],
  [
    'Country,2020 / A,5 / B,7 / C,3',
    matchError('BAD_FILE', 'headerInDoubt', { cell: '2020' }),
    { header: true },
    [5, 7, 3],
  ],
  [
    'w,a / 70 kg,1 / 9 oz,2 / 80 kg,4',
    matchError('BAD_VALUE', 'otherUnit', { unit: 'oz', expected: 'kg' }),
    { ignore: ['w'] },
    [1, 2, 4],
  ],
  ['a,b / cm,kg / 1,2 / 3,5', matchError('BAD_FILE', 'secondHeader', { line: 2 }), { skipLines: [2] }, [1, 2, 3, 5]],
  [
    'by,the,way / name,age,born / ann,31,1990-01-31 / bo,47,1974-05-01 / cy,52,1969-12-24',
    matchError('BAD_FILE', 'secondHeader', { line: 2 }),
    { skip: 1 },
    [31, 47, 52],
  ],
  [
    'a,b / note / 1,2 / 4,7',
    matchError('BAD_FILE', 'raggedRow', { line: 2, cells: 1 }),
    { skipLines: [2] },
    [1, 2, 4, 7],
  ],
  [
    'a,b / 1,2 / 3 / 4,7 / 5,1',
    matchError('BAD_FILE', 'raggedRow', { line: 3, cells: 1 }),
    { skipLines: [3] },
    [1, 2, 4, 7, 5, 1],
  ],
  [
    'a,b / 1,2 / 3 / 4,7 / 5,1',
    matchError('BAD_FILE', 'raggedRow', { line: 3, cells: 1 }),
    { padRows: true },
    [1, 2, 3, NA, 4, 7, 5, 1],
  ],
  [
    'a,b,c / 1,2 / 3,"4" / 5,6,7 / 9,1',
    matchError('BAD_FILE', 'raggedRow', { line: 2, cells: 2 }),
    { padRows: true },
    [1, 2, NA, 3, 4, NA, 5, 6, 7, 9, 1, NA],
  ],
  [
    'Scores /  / a,b,c / 1,2,3 / 8 / 5,6,7',
    matchError('BAD_FILE', 'raggedRow', { line: 5, cells: 1 }),
    { padRows: true },
    [1, 2, 3, 8, NA, NA, 5, 6, 7],
  ],
  ['a,b / 1,2 / 3,"4 / 5,1', matchError('BAD_FILE', 'openQuote', { line: 3 }), { skipLines: [3] }, [1, 2, 5, 1]],
])(
  'openTable rejects %j unless the suggested option is set',
  async (lines, expectedError, fixOptions, expectedValues) => {
    const thrownError = await readTable(toFileText(lines)).catch((error) => error);
    expect(thrownError).toEqual(expectedError);
    expect(thrownError.problem.options).toContain(Object.keys(fixOptions)[0]);
    expect((await readTable(toFileText(lines), fixOptions as object)).rows.flat()).toEqual(expectedValues);
  },
);

test('openTable warns that space-aligned cells containing spaces are read as one column', async () => {
  const { remarks } = await openTable(
    encodeUtf8(toFileText('id  school       span /  9  12-15 years  10.5 / 11  < 12 years   34.9')),
  );
  expect(remarks).toEqual([{ id: 'noDelimiter', values: {} }]);
  expect((await openTable(encodeUtf8(toFileText('name / Ann Lee / Bo Chen')))).remarks).toEqual([]);
});

test('openTable with padRows pads short rows at any position and rejects long rows', async () => {
  const paddedText = `id,x,note,y\n${`k,1.5,${'fine'.repeat(100)},2\n"m",2.5,,\nn,,,\np,4,"so, so",\n`.repeat(3000)}`;
  expect(await readRecords(paddedText.replace(/,+$/gm, ''), { padRows: true })).toEqual(await readRecords(paddedText));
  await expect(readTable(toFileText('a,b / 1,2 / 3,4,5 / 6 / 7,8'), { padRows: true })).rejects.toThrow(
    matchError('BAD_FILE', 'raggedRow', { line: 3, cells: 3 }),
  );
});

test.each([`a,b\n${MEGABYTE_OF_ROWS}50,1\n`, `a,b\n${MEGABYTE_OF_ROWS}5%,1 kg\n`])(
  'loadTable rejects mixed units after the sample: %#',
  async (text) => {
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_VALUE', 'otherUnit', { line: 70_002 }));
    await expect(readTable(text)).rejects.toHaveProperty('problem.options', ['sameUnit']);
  },
);

describe('openTable summary row detection', () => {
  const rows = 'N,10,1 / S,20,7 / E,35,2 / W,5,9';

  test.each([
    [`place,a,b / ${rows} / Toplam,70,19`, [6]],
    [`place,a,b / ${rows} / ,17.5,4.75`, [6]],
    [`place,a,b / ${rows} / Ortalama,17.5,4.8`, [6]],
    [`place,a,b / Yhteensä,70,19 / ${rows}`, [2]],
    [`place,a,b / ${rows} / Razem,70,19 / ${rows} / Razem,70,19 / Suma,140,38`, [6, 11, 12]],
    ['place,a,b / E,35,2 / N,10,1 / S,20,7 / Toplam,70,19 / W,5,9', [5]],
    ['place,a / E,35 / Gesamt,70 / N,10 / S,20 / W,5', [3]],
    ['place,a / N,10 / S,20 / E,35 / W,5 / Toplam,70', [6]],
    ['a,b / 10,1 / 20,7 / 35,2 / 5,9 / 17.5,4.75', [6]],
    ['place;a;b / N;1,25;1 / S;2,5;7 / E;3;2 / Összesen;6,75;10', [5]],
  ])('throws by default, and drops or keeps the rows according to summaryRows: %j', async (lines, summaryLines) => {
    const [text, rowCount] = [toFileText(lines), lines.split(' / ').length - 1];
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', 'summaryRow', { line: summaryLines[0] }));
    expect((await readTable(text, { summaryRows: 'keep' })).rows).toHaveLength(rowCount);
    const result = await readTable(text, { summaryRows: 'drop' });
    expect(result.rows).toHaveLength(rowCount - summaryLines.length);
    expect(result.table.remarks).toContainEqual({ id: 'summariesDropped', values: { lines: summaryLines } });
  });

  test('has at most 3 false positives in 1000 random tables', async () => {
    const random = new Random(1);
    const samplers = [
      () => random.nextNormal(),
      () => 50 + 10 * random.nextNormal(),
      () => Math.exp(3 + random.nextNormal()),
    ];
    let errorCount = 0;
    for (let k = 0; k < 1000; k++) {
      const [rowCount, columnCount, decimalPlaces] = [[5, 12, 60][k % 3], 1 + (k % 4), (k % 5) % 4];
      const sampleValue = samplers[(k % 7) % 3];
      const generateRow = (i: number) => [
        ...(k % 11 < 5 ? [`s${i}`] : []),
        ...Array.from({ length: columnCount }, () => sampleValue().toFixed(decimalPlaces)),
      ];
      const text = Array.from({ length: rowCount }, (_, i) => generateRow(i).join()).join('\n');
      errorCount += await readTable(text, { header: false }).then(
        () => 0,
        () => 1,
      );
    }
    expect(errorCount).toBeLessThanOrEqual(3);
  });
});

describe('loadTable label parsing', () => {
  const readLabels = async (labels: string, options = {}) =>
    (
      await readTable(
        `a,y\n${labels
          .split(' ')
          .map((label) => `1,${label}\n`)
          .join('')}`,
        { label: 'y', ...options },
      )
    ).labels?.values;

  test('preserves NA if it is quoted or the column is declared as text', async () => {
    expect(await readLabels('EU NA "NA" NA AS')).toEqual(['EU', null, 'NA', null, 'AS']);
    expect(await readLabels('EU NA  AS', { text: ['y'] })).toEqual(['EU', 'NA', null, 'AS']);
  });

  test.each(['1.1 1.10 1.2', '007 7 8'])('does not merge the labels %s by default', async (labels) => {
    const [firstLabel, secondLabel] = labels.split(' ');
    await expect(readLabels(labels)).rejects.toThrow(
      matchError('BAD_VALUE', 'twoSpellings', { cell: secondLabel, other: firstLabel }),
    );
    expect(await readLabels(labels, { text: ['y'] })).toEqual(labels.split(' '));
    expect(await readLabels(labels, { keep: ['y'] })).toEqual(Float64Array.from(labels.split(' '), Number));
  });

  test('accepts two formats of the same number in a regression target', async () => {
    expect(await readLabels(`1.50 ${Array.from({ length: 30 }, (_, i) => `${i}.5`).join(' ')}`)).toHaveLength(31);
  });
});

describe('openTable column roles', () => {
  const readRoles = async (lines: string[]) =>
    (await openTable(encodeUtf8(lines.join('\n')))).columns.map(({ role }) => role);
  const ticketRows = Array.from({ length: 30 }, (_, i) => `PC ${i},1`);

  test('assigns text to a column with many distinct non-numeric cells at any position', async () => {
    const numbers = Array.from({ length: 80_000 }, (_, i) => `${113_803 + i},1234.125`);
    expect(await readRoles(['Ticket,a', ...numbers.slice(0, 100), ...ticketRows])).toEqual(['text', 'feature']);
    expect(await readRoles(['Ticket,a', ticketRows[0], ...numbers, ...ticketRows])).toEqual(['text', 'feature']);
    await expect(readTable(['Ticket,a', ...numbers.slice(0, 100), 'LINE,1'].join('\n'))).rejects.toThrow(
      matchError('BAD_VALUE', 'notANumber', { cell: 'LINE' }),
    );
  });

  test.each([20, 90_000])('assigns row-counter to a permutation of %i row indices', async (rows) => {
    const shuffledRows = Array.from({ length: rows }, (_, i) => `${(i * 7 + 3) % rows},1234.125`);
    expect(await readRoles(shuffledRows)).toEqual(['row-counter', 'feature']);
    expect(await readRoles([...shuffledRows, '5,1'])).toEqual(['feature', 'feature']);
  });

  test('assigns the same roles for any row order', async () => {
    const cells = ['1', '2.5', '', 'x', 'y', '-', 'true', '2024-01-31', '20240131', '3 kg', '01/02/2024'];
    const tableArbitrary = fc
      .array(fc.subarray(cells, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 })
      .chain((cellSets) =>
        fc.array(fc.tuple(...cellSets.map((cellSet) => fc.constantFrom(...cellSet))), { minLength: 4, maxLength: 30 }),
      )
      .map((rows) => rows.map((row, i) => [i + 0.5, ...row, 'end'].join()));
    const permutationArbitrary = tableArbitrary.chain((rows) =>
      fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })),
    );
    await fc.assert(
      fc.asyncProperty(permutationArbitrary, async ([rows, shuffledRows]) => {
        const header = rows[0]
          .split(',')
          .map((_, j) => `c${j}`)
          .join();
        expect(await readRoles([header, ...shuffledRows])).toEqual(await readRoles([header, ...rows]));
      }),
      { numRuns: 300 },
    );
  });
});

test('loadTyped round-trips a table in any dialect or throws an error that suggests an option', async () => {
  const textArbitrary = fc.string({ unit: fc.constantFrom(...'xy,;|"\t\n 猫#') }).map((text) => `w${text}w`);
  const numberArbitrary = fc
    .tuple(fc.integer({ min: -3e6, max: 3e6 }), fc.nat(4))
    .map(([digits, decimalPlaces]) => digits / 10 ** decimalPlaces);
  const tableArbitrary = fc.array(fc.boolean(), { maxLength: 4 }).chain((textFlags) =>
    fc.array(
      fc.tuple(
        numberArbitrary,
        ...textFlags.map((text) => (text ? textArbitrary : fc.option(numberArbitrary, { nil: NA }))),
      ),
      {
        minLength: 2,
      },
    ),
  );
  const dialectArbitrary = fc.record({
    delimiter: fc.constantFrom(...',;\t|，', ', '),
    locale: fc.constantFrom('en', 'de', 'fr', 'de-CH'),
    useGrouping: fc.boolean(),
    quoting: fc.constantFrom('all', 'text', 'needed'),
    integersOnly: fc.boolean(),
    lineEnding: fc.constantFrom('\n', '\r\n', '\r'),
    preamble: fc.constantFrom('', '\ufeff', 'Results\n\n', '# made today\n'),
    chunkSize: fc.integer({ min: 1, max: 99 }),
  });
  let [runCount, errorCount] = [0, 0];
  await fc.assert(
    fc.asyncProperty(
      tableArbitrary,
      dialectArbitrary,
      async (
        generatedRows,
        { delimiter, locale, useGrouping, quoting, integersOnly, lineEnding, preamble, chunkSize },
      ) => {
        const rows = generatedRows.map((row) =>
          row.map((value) => (integersOnly && typeof value === 'number' ? Math.round(Math.abs(value)) : value)),
        );
        // Without an unambiguous decimal comma, 1.234 defaults to a fraction.
        const hasUnambiguousFraction = rows
          .flat()
          .some((value) => typeof value === 'number' && Math.abs(value) < 1 && value !== 0);
        fc.pre(locale !== 'de' || !useGrouping || (delimiter === ';' && rows[0].length > 1) || hasUnambiguousFraction);
        const format = new Intl.NumberFormat(locale, { useGrouping, maximumFractionDigits: 4 });
        const formatCell = (value: string | number): string => {
          const text = typeof value === 'string' ? value : Number.isNaN(value) ? '' : format.format(value);
          const forcesQuotes = quoting === 'all' || (quoting === 'text' && typeof value === 'string');
          return forcesQuotes || /["\n]/.test(text) || text.includes(delimiter[0])
            ? `"${text.replaceAll('"', '""')}"`
            : text;
        };
        const names = rows[0].map((_, j) => `c${j}`);
        const text = preamble + [names, ...rows].map((row) => row.map(formatCell).join(delimiter)).join(lineEnding);
        const outcome = await readRecords(createChunkedSource(encodeUtf8(text), chunkSize)).catch((error) => error);
        runCount++;
        if (outcome instanceof Error) {
          errorCount++;
          expect((outcome as SpheringError).problem?.options[0]).toBeDefined();
        } else expect(outcome).toEqual(rows.map((row) => Object.fromEntries(row.map((value, j) => [names[j], value]))));
      },
    ),
    { numRuns: 500 },
  );
  expect(errorCount).toBeLessThan(runCount / 5);
});

test('previewTable returns the rows of a malformed file', async () => {
  const { rows } = await previewTable(Buffer.from('Title\n\na;b\n\xe9;2\n1;2;3\n"open', 'latin1'));
  expect(rows.map(({ line, cells }) => [line, ...cells])).toEqual([
    [1, 'Title'],
    [3, 'a', 'b'],
    [4, '\ufffd', '2'],
    [5, '1', '2', '3'],
  ]);
});
