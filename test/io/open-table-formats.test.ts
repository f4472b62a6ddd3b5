/** Tests xlsx (fixtures written by LibreOffice), Parquet (written by pyarrow), JSON and gzip. */
import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { decompressWithFflate } from '../../src/io/bytes/gzip.ts';
import { openTable, previewTable } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { createChunkedSource, encodeUtf8, readFixture, readRecords, readTable } from './helpers.ts';

const NA = Number.NaN;

describe('openTable with xlsx', () => {
  const workbook = readFixture('club.xlsx');
  const editWorksheet = (transformXml: (xml: string) => string): Uint8Array => {
    const parts = unzipSync(workbook);
    const sheet = 'xl/worksheets/sheet1.xml';
    return zipSync({ ...parts, [sheet]: strToU8(transformXml(strFromU8(parts[sheet]))) });
  };

  test('reads the stored values of the first worksheet, ignoring display formats', async () => {
    for (const source of [workbook, gzipSync(workbook), createChunkedSource(workbook, 999).stream()]) {
      expect(await readRecords(source)).toEqual([
        { name: 'Ann', age: 31, share: 0.125, member: 'true', joined: Date.UTC(2024, 0, 31, 10) },
        { name: '猫', age: NA, share: 0.5, member: 'false', joined: Date.UTC(2024, 1, 1) },
        { name: 'Cy', age: 58, share: 1.234, member: 'true', joined: Date.UTC(1999, 11, 31, 23, 59, 59) },
      ]);
    }
    const { format, remarks } = await openTable(workbook);
    expect([format, remarks?.map(({ id }) => id)]).toEqual(['xlsx', ['sheetRead', 'titleSkipped', 'footerSkipped']]);
  });

  test('selects a worksheet by name or position and validates it like CSV', async () => {
    await expect(readTable(workbook, { sheet: 'totals' })).rejects.toThrow(
      matchError('BAD_FILE', 'summaryRow', { line: 5, means: false }),
    );
    expect((await readTable(workbook, { sheet: '2', summaryRows: 'drop' })).rows.flat()).toEqual([10, 1, 20, 7, 35, 2]);
    await expect(readTable(workbook, { sheet: 'Errors' })).rejects.toThrow(
      matchError('BAD_VALUE', 'notANumber', { line: 3, cell: '#DIV/0!' }),
    );
    await expect(readTable(workbook, { sheet: 'Blank' })).rejects.toThrow(
      matchError('BAD_FILE', 'emptySheet', { sheets: expect.arrayContaining(['People', 'Totals']) }),
    );
    await expect(readTable(workbook, { sheet: 'x' })).rejects.toThrow(
      matchError('BAD_OPTION', 'noSuchSheet', { sheets: expect.arrayContaining(['People', 'Totals']) }),
    );
  });

  test('previewTable returns the first rows and the worksheet names', async () => {
    const { rows, sheets } = await previewTable(workbook, { sheet: 'Errors', rows: 3 });
    expect([rows[2], sheets?.length]).toEqual([{ line: 3, cells: ['#DIV/0!', '3'] }, 4]);
  });

  test('enforces the size, cell and row limits before parsing', async () => {
    const oversizedArchive = Buffer.from(zipSync({ ...unzipSync(workbook), 'xl/big.xml': randomBytes(6e5) }));
    oversizedArchive.writeUInt32LE(5.5e8, oversizedArchive.lastIndexOf('xl/big.xml') - 22);
    await expect(readTable(oversizedArchive)).rejects.toThrow(
      matchError('TOO_LARGE', 'fileTooLarge', { limit: 500_000_000 }),
    );
    const lastCellXml = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
    const sparseWorkbook = editWorksheet((xml) => xml.replace('</sheetData>', lastCellXml));
    await expect(readTable(sparseWorkbook)).rejects.toThrow(
      matchError('TOO_LARGE', 'tooManyCells', { cells: 17_179_869_184 }),
    );
    const invalidRowWorkbook = editWorksheet((xml) =>
      xml.replace('</sheetData>', '<row r="9999999999"><c><v>1</v></c></row></sheetData>'),
    );
    await expect(readTable(invalidRowWorkbook)).rejects.toThrow(
      matchError('BAD_FILE', 'damagedFile', { format: 'xlsx' }),
    );
  });

  test('rejects a part with a checksum mismatch', async () => {
    const uncompressedArchive = Buffer.from(zipSync(unzipSync(workbook), { level: 0 }));
    uncompressedArchive.write('<v>32', uncompressedArchive.indexOf('<v>31'));
    await expect(readTable(uncompressedArchive)).rejects.toThrow(
      matchError('BAD_FILE', 'damagedFile', { format: 'xlsx' }),
    );
  });
});

describe('openTable with Parquet', () => {
  test.each(['none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4'])(
    'reads every column type with codec %s',
    async (codec) => {
      const rows = await readRecords(readFixture(`people-${codec}.parquet`));
      const getColumn = (name: string) => rows.map((row) => row[name]);
      expect(Object.fromEntries(Object.keys(rows[0]).map((name) => [name, getColumn(name)]))).toEqual({
        name: ['Ann', 'NA', null, '猫'],
        age: [31, NA, 58, 4],
        height: [1.625, 1.8, NA, 0.25],
        member: ['true', 'false', null, 'true'],
        joined: [Date.UTC(2024, 0, 31), NA, -86_400_000, Date.UTC(2024, 1, 1)],
        seen: [1706695200_000, 1706695201_500, NA, 0],
        price: [0.3, 12.25, -1, 0],
        postcode: ['01234', '99501', '01234', '10001'],
        card: ['477', '478', '479', '480'].map((suffix) => `110101199003074${suffix}`),
      });
    },
  );

  test('flattens numeric lists and structs into columns', async () => {
    for (const source of [
      readFixture('vectors.parquet'),
      createChunkedSource(readFixture('vectors.parquet'), 99).stream(),
    ]) {
      const { features, rows, table } = await readTable(source);
      expect(features).toEqual(['v[0]', 'v[1]', 'v[2]', 'fixed[0]', 'fixed[1]', 'at.x', 'at.y']);
      expect([rows[1], rows[3]]).toEqual([
        [NA, NA, NA, 3, 4, NA, NA],
        [0.5, NA, -1, 7, 9, 4, 0.5],
      ]);
      expect(table.leftOut).toEqual([{ name: 'tags', reason: 'text' }]);
    }
  });

  test('rejects lists of unequal length unless the column is ignored', async () => {
    const raggedFile = readFixture('uneven.parquet');
    await expect(readTable(raggedFile)).rejects.toThrow(
      matchError('BAD_SHAPE', 'unevenLists', { row: 2, column: 'v', length: 1, expected: 2 }),
    );
    expect((await readTable(raggedFile, { ignore: ['v'] })).rows).toEqual([[1], [2]]);
  });

  test('excludes the pandas index', async () => {
    expect((await readTable(readFixture('indexed.parquet'))).features).toEqual(['a']);
  });
});

describe('openTable with JSON', () => {
  const people = [
    { name: 'Ann', age: 31, at: { x: 1 }, v: [1, 2] },
    { v: [3, 5], name: null, joined: '2024-01-31', at: null },
  ];
  const lines = people.map((record) => JSON.stringify(record));

  test.each([
    JSON.stringify(people),
    `\ufeff${JSON.stringify(people, null, 2)}`,
    `[\n${lines.join(',\n')}\n]`,
    `${lines.join('\r\n\r\n')}\n`,
    JSON.stringify({ count: 2, data: people }),
  ])('reads an array, JSON Lines or an envelope object: %#', async (text) => {
    for (const source of [encodeUtf8(text), createChunkedSource(encodeUtf8(text), 1).stream(), gzipSync(text)]) {
      expect(await readRecords(source)).toEqual([
        { name: 'Ann', age: 31, 'at.x': 1, 'v[0]': 1, 'v[1]': 2, joined: NA },
        { name: null, age: NA, 'at.x': NA, 'v[0]': 3, 'v[1]': 5, joined: Date.UTC(2024, 0, 31) },
      ]);
    }
  });

  test.each(['[[1,2.5],[3,null]]', '[1,2.5]\n[3,null]'])(
    'reads arrays as rows with positional names: %j',
    async (text) => {
      const { features, rows } = await readTable(text);
      expect([features, rows.flat()]).toEqual([
        ['column 1', 'column 2'],
        [1, 2.5, 3, NA],
      ]);
    },
  );

  test('reads the NaN literal as a missing value', async () => {
    expect(await readRecords('[{"a":NaN,"t":"a NaN"},{"a":1}]')).toEqual([
      { a: NA, t: 'a NaN' },
      { a: 1, t: null },
    ]);
  });

  test('detects fields after the sample and preserves long integer identifiers', async () => {
    expect((await readTable(`${'{"a":1.25}\n'.repeat(3e4)}{"a":1,"b":2}`)).rows.at(-1)).toEqual([1, 2]);
    expect(await readRecords(encodeUtf8('{"id":110101199003074477}'))).toEqual([{ id: '110101199003074477' }]);
  });

  test.each([
    ['{"a":1}\n{"a":}\n', 'brokenJson', { line: 2 }],
    ['```json\n[{"a":1}]\n```', 'brokenJson', {}],
    ['[{"a":1},{"a":', 'brokenJson', {}],
    ['{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}', 'jsonWithoutRecords', {}],
    ['[{"a":1},2]', 'jsonWithoutRecords', { row: 2 }],
    ['[]', 'emptyFile', {}],
  ])('rejects %j', async (text, id, values) => {
    await expect(readTable(text)).rejects.toThrow(matchError('BAD_FILE', id, values));
  });
});

describe('gzip decompression', () => {
  const members = ['a,b\n1,', `2\n${'3,4\n'.repeat(9000)}`, ''].map((part) => gzipSync(part));
  const multiMemberFile = Buffer.concat(members);
  const decompressInBrowser = async (bytes: Uint8Array, chunkSize: number): Promise<string> => {
    const chunks = createChunkedSource(bytes, chunkSize).stream().values() as never;
    return Buffer.concat(await Array.fromAsync(decompressWithFflate(chunks))).toString();
  };

  test.each([1, 7, 9999])('reads a multi-member file in chunks of %i bytes', async (chunkSize) => {
    expect((await readTable(createChunkedSource(multiMemberFile, chunkSize).stream())).rows).toHaveLength(9001);
    expect(await decompressInBrowser(multiMemberFile, chunkSize)).toBe(`a,b\n1,2\n${'3,4\n'.repeat(9000)}`);
  });

  test('decompressWithFflate rejects truncated or corrupt input', async () => {
    const expectedText = await decompressInBrowser(multiMemberFile, 50);
    // Truncating the last member loses no data, because that member is empty.
    const nonEmptyLength = members[0].length + members[1].length;
    for (let offset = 1; offset < multiMemberFile.length; offset++) {
      if (offset < nonEmptyLength && offset !== members[0].length)
        await expect(decompressInBrowser(multiMemberFile.subarray(0, offset), 50)).rejects.toThrow();
      expect(
        await decompressInBrowser(Uint8Array.from(multiMemberFile).with(offset, multiMemberFile[offset] ^ 2), 50).catch(
          () => expectedText,
        ),
      ).toBe(expectedText);
    }
  });
});

test.each([
  ['\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'other'],
  ['\xff\xd8\xff\xe0\0\x10JFIF', 'other'],
  ['\0\0\0\x18ftypmp42', 'other'],
  ['%PDF-1.7\n', 'other'],
  ['ARROW1\0\0\xff\xff', 'arrow'],
  ['\xd0\xcf\x11\xe0\xa1\xb1', 'xls'],
  [strFromU8(zipSync({ 'x.npy': new Uint8Array(9) }), true), 'zip'],
])('openTable rejects the unsupported signature %j', async (prefix, format) => {
  await expect(readTable(Buffer.from(prefix, 'latin1'))).rejects.toThrow(
    matchError('BAD_FILE', 'notATable', { format }),
  );
});

test('openTable does not detect a BEL character or a control-character delimiter as binary data', async () => {
  expect((await readTable('a\x07,b\b\n1,2\n')).rows).toEqual([[1, 2]]);
  expect((await readTable('a\x01b\n1\x012\n', { delimiter: '\x01' })).rows).toEqual([[1, 2]]);
});

test.each(['club.xlsx', 'people-snappy.parquet', 'vectors.parquet'])(
  'openTable returns a table or throws a SpheringError for a corrupted %s',
  async (name) => {
    const file = readFixture(name);
    const corruptionArbitrary = fc.tuple(fc.nat(file.length - 1), fc.nat(255), fc.boolean());
    await fc.assert(
      fc.asyncProperty(corruptionArbitrary, async ([offset, byte, isTruncated]) => {
        const outcome = await readTable(
          isTruncated ? file.subarray(0, offset) : Uint8Array.from(file).with(offset, byte),
        ).catch((error) => error);
        if (isTruncated || outcome instanceof Error) expect(outcome).toMatchObject({ name: 'SpheringError' });
      }),
      { numRuns: 150 },
    );
  },
);
