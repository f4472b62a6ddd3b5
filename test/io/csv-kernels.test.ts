/** Differential fuzzing of the byte-level kernels against string-level parsers. */
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CellFormat } from '../../src/generated/constants.ts';
import { binary } from '../../src/generated/csv-kernels.ts';
import { ByteBuffer } from '../../src/io/bytes/byte-buffer.ts';
import { getRowCells } from '../../src/io/cell-source.ts';
import { isPlainNumber } from '../../src/io/cells.ts';
import { CsvScanner } from '../../src/io/csv/read/csv-scanner.ts';
import { openTable, toCsv } from '../../src/io/index.ts';
import { readFrames } from '../../src/io/typed-batches.ts';
import { Random } from '../../src/runtime/random.ts';
import { type DateOrder, parseDate } from '../../src/utils/dates.ts';
import { encodeUtf8, readRecords } from './helpers.ts';

const seed = Number(process.env.FUZZ_SEED ?? 1);
const decodeUtf8 = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

/** The oracle: splits `text` with regular expressions. Stops at an unclosed quote. */
function splitRows(text: string, delimiter: string) {
  const [padding, separator] =
    delimiter === ' ' ? ['[ \\t]*', ' \\t'] : [' *', `\\u{${delimiter.charCodeAt(0).toString(16)}}`];
  const cellPattern = new RegExp(
    `${padding}(?:"((?:[^"]|"")*)"(?!")|(?![ "]${delimiter === ' ' ? '|\\t' : ''}))([^${separator}\\n]*)(${delimiter === ' ' ? '[ \\t]*\\n|' : ''}[^])`,
    'uy',
  );
  const normalizedText = text.replace(/\r\r?\n|\r/g, '\n');
  const rows: { line: number; cells: string[]; hasUnescapedQuote: boolean }[] = [];
  let row = { line: 1, cells: [] as string[], hasUnescapedQuote: false };
  for (let match = cellPattern.exec(normalizedText); match; match = cellPattern.exec(normalizedText)) {
    const [, quotedText, unquotedText, terminator] = match;
    row.cells.push((quotedText?.replaceAll('""', '"') ?? unquotedText).trim());
    row.hasUnescapedQuote ||= quotedText !== undefined && unquotedText.trim() !== '';
    if (!terminator.endsWith('\n')) continue;
    rows.push(row);
    row = {
      line: normalizedText.slice(0, cellPattern.lastIndex).split('\n').length,
      cells: [],
      hasUnescapedQuote: false,
    };
  }
  return rows;
}

/** Returns the value that the kernel gives each of `cells`, or NaN where it defers to the general parser. */
function convertCells(cells: string[], cellFormat: number): number[] {
  const scanner = new CsvScanner('', ';', { outputIndices: Int32Array.of(0), cellFormats: Uint8Array.of(cellFormat) });
  scanner.appendBytes(
    encodeUtf8(cells.map((cell, i) => `${i % 3 ? cell : `"${cell}"`}${i % 2 ? ';7' : ''}\n`).join('')),
  );
  scanner.scanBlock();
  const data = new Float64Array(1);
  return cells.map(() => (scanner.readNextRow(data, 0) ? data[0] : Infinity));
}

/** Returns `text`, or for one third of the calls, `text` with one character inserted, replaced or deleted. */
function mutateText(text: string, alphabet: string, random: Random): string {
  if (random.nextInteger(3) > 0) return text;
  const index = random.nextInteger(text.length + 1);
  return (
    text.slice(0, index) +
    (alphabet[random.nextInteger(alphabet.length + 2)] ?? '') +
    text.slice(index + random.nextInteger(2))
  );
}

test('the CSV binary has no data section, which would overwrite the static data of a workspace', () => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const host = { writeNumber() {}, isFormula() {} };
  new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.fromBase64(binary)), { env: { memory }, host });
  expect(new Uint8Array(memory.buffer).some(Boolean)).toBe(false);
});

describe('CsvScanner', () => {
  test('tokenizes like the oracle, for any delimiter, cell format and block boundary', async () => {
    const tokens = [...'12.,;-e \t\n\n\r"x，｜猫\u00a0\u3000', '""', '\r\n', '"a"', '2024-01-31', 'abcdefghijklmnopq'];
    const formats = Object.values(CellFormat);
    const caseArbitrary = fc.tuple(
      fc.array(fc.constantFrom(...tokens), { maxLength: 60, size: 'max' }),
      fc.constantFrom(...',;\t ，.-1e'),
      fc.array(fc.constantFrom(...formats), { maxLength: 5 }),
      fc.integer({ min: 1, max: 80 }),
    );
    for (const [parts, delimiter, cellFormats, chunkSize] of await fc.sample(caseArbitrary, { seed, numRuns: 2500 })) {
      const text = `${parts.join('')}\n`;
      const bytes = encodeUtf8(text);
      const scanner = new CsvScanner('', delimiter, { cellFormats: Uint8Array.from(cellFormats) });
      const rows: ReturnType<typeof splitRows> = [];
      const keysById = new Map<number, string>();
      let isConsistent = true;
      for (let offset = 0; offset < bytes.length; offset += chunkSize) {
        scanner.appendBytes(bytes.subarray(offset, offset + chunkSize));
        scanner.scanBlock();
        while (scanner.readNextRow(new Float64Array(0), 0)) {
          const cells = getRowCells(scanner);
          rows.push({ line: scanner.line, cells, hasUnescapedQuote: scanner.hasUnescapedQuote });
          for (const [j, cell] of cells.entries()) {
            const [copy, cellId, key] = [new ByteBuffer(), scanner.getCellId(j), `${j} ${scanner.isQuoted(j)} ${cell}`];
            scanner.copyCell(j, copy);
            isConsistent &&=
              decodeUtf8(copy.contents) === cell && (cellId < 0 || keysById.getOrInsert(cellId, key) === key);
          }
        }
      }
      const expectedRows = splitRows(text, delimiter);
      if (isConsistent && JSON.stringify(rows) === JSON.stringify(expectedRows)) continue;
      expect({ rows, isConsistent }, JSON.stringify([text, delimiter])).toEqual({
        rows: expectedRows,
        isConsistent: true,
      });
    }
  });

  test.each([
    ['.', CellFormat.DecimalPoint],
    [',', CellFormat.DecimalComma],
    ['', CellFormat.Integer],
  ])('converts numbers with the separator %j like Number', (separator, cellFormat) => {
    const random = new Random(seed);
    const createDigits = (): string =>
      Array.from({ length: random.nextInteger(random.nextInteger(3) ? 9 : 22) }, () => random.nextInteger(10)).join('');
    const cells = Array.from({ length: 20_000 }, (_, i) => {
      const exponent = i % 7 ? '' : `${'eE'[i % 2]}${['', '-', '+'][i % 3]}${random.nextInteger(80)}`;
      return mutateText(
        `${i % 5 ? '' : '-'}${createDigits()}${i % 4 ? separator : ''}${createDigits()}${exponent}`,
        '0.,-+e/:é',
        random,
      );
    });
    const values = convertCells(cells, cellFormat);
    const parseCell = (cell: string): number | undefined => {
      const text = cell.replace(/[.,]/g, (character) => (character === separator ? '.' : '?'));
      return isPlainNumber(text) ? Number(text) : undefined;
    };
    expect(cells.filter((cell, i) => !Number.isNaN(values[i]) && !Object.is(values[i], parseCell(cell)))).toEqual([]);
    const isShortNumber = (cell: string): boolean =>
      cell.length <= 15 && !/[+e]/i.test(cell) && parseCell(cell) !== undefined;
    expect(cells.filter((cell, i) => Number.isNaN(values[i]) && isShortNumber(cell))).toEqual([]);
  });

  test.each<[DateOrder, number, string]>([
    ['ymd', CellFormat.IsoDate, '$1-$2-$3'],
    ['ymd', CellFormat.IsoDate, '$1/$2/$3'],
    ['dmy', CellFormat.DayFirstDate, '$3.$2.$1'],
    ['mdy', CellFormat.MonthFirstDate, '$2/$3/$1'],
  ])('converts %s dates like parseDate and Date: %i %s', (order, cellFormat, template) => {
    const random = new Random(seed);
    const times = Array.from({ length: 10_000 }, () => Math.floor(-62e12 + 3e14 * random.nextUniform()));
    const fullCells = times.map((time) => new Date(time).toISOString().replace(/(\d+)-(\d+)-(\d+)/, template));
    expect(convertCells(fullCells, cellFormat)).toEqual(times);
    expect(fullCells.map((cell) => parseDate(cell, order))).toEqual(times);
    const suffixes = ['', 'Z', '+05:30', '-11:00', '4567'];
    const cells = fullCells.map((cell, i) =>
      mutateText(
        cell.slice(0, [10, 16, 19, 23][i % 4]).replace('T', i % 7 ? 'T' : ' ') + suffixes[i % 5],
        '012369-/.:TZ+',
        random,
      ),
    );
    const values = convertCells(cells, cellFormat);
    expect(cells.filter((cell, i) => !Number.isNaN(values[i]) && values[i] !== parseDate(cell, order))).toEqual([]);
  });
});

test('toCsv escapes text like the oracle', async () => {
  const escapeCell = (text: string): string => {
    const isFormula = /^\s*[-+=@]|^[\t\r]/.test(text) && !/^[-+](?:[\d.][\d.,]*)?$/.test(text);
    const escapedText = isFormula ? `'${text}` : text;
    return /[",;\t\r\n]|^ | $/.test(escapedText) ? `"${escapedText.replaceAll('"', '""')}"` : escapedText;
  };
  const unit = fc.constantFrom(...'1.,;-+=@ \t\r\n"x猫\u00a0\u2003\u3000\ufeff\v', 'xxxxxxxxxxxxxxx');
  const cells = await fc.sample(fc.string({ unit, maxLength: 5 }), { seed, numRuns: 10_000 });
  const bytes = toCsv({ rows: cells.length, cols: 1, data: new Float64Array(cells.length) }, { columns: [0, cells] });
  expect(decodeUtf8(bytes).split('\n').slice(0, -1)).toEqual(
    cells.flatMap((cell) => `0,${escapeCell(cell)}`.split('\n')),
  );
});

describe('readFrames dictionaries', () => {
  const ids = Array.from({ length: 90_000 }, (_, i) => `id ${i}`);
  const text = `id,parity,x\n${ids.map((id, i) => `${id},${i % 2 ? 'odd' : 'even'},${i % 9 ? '1.5' : 'NA'}\n`).join('')}`;

  test('stay correct and bounded in a column of distinct values', async () => {
    const batches = await Array.fromAsync(readFrames(await openTable(encodeUtf8(text)), { columns: ['id', 'parity'] }));
    const decodeColumn = (k: number): string[] =>
      batches.flatMap(({ frame }) =>
        Array.from(frame.categoricals[k].codes, (code) => frame.categoricals[k].categories[code]),
      );
    expect(decodeColumn(0).findIndex((id, i) => id !== ids[i])).toBe(-1);
    expect(decodeColumn(1).join('') === 'evenodd'.repeat(45_000)).toBe(true);
    expect(Math.max(...batches.map(({ frame }) => frame.categoricals[0].categories.length))).toBeLessThan(45_000);
  });

  test('distinguish equal text in different columns and with different quoting', async () => {
    expect(await readRecords('a,b,n\nNA,x,1\n"NA",NA,NA\nx,"NA",2\nNA,x,NA\n')).toEqual([
      { a: null, b: 'x', n: 1 },
      { a: 'NA', b: null, n: Number.NaN },
      { a: 'x', b: 'NA', n: 2 },
      { a: null, b: 'x', n: Number.NaN },
    ]);
  });
});
