import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openTable, toNpy } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { buildNpyFile, createChunkedSource, readTable } from './helpers.ts';

const readNpyFixture = (name: string): Buffer => readFileSync(`test/fixtures/npy/${name}.npy`);
const EXPECTED_ROWS = [
  [1, 2, 3],
  [4, 5, 6],
];
const IDX_FILE = Buffer.from('000008020000000200000002' + '0102ff04', 'hex');
const encodeBigEndian = (values: number[]): Buffer => Buffer.from(Float64Array.from(values).buffer).swap64();
const FORTRAN_ORDER_FILE = buildNpyFile(
  "{'descr': '>f8', 'fortran_order': True, 'shape': (2, 3), }",
  encodeBigEndian([1, 4, 2, 5, 3, 6]),
  2,
);

describe('openTable with NPY', () => {
  test.each('f2 f4 big-f4 f8 i1 big-i2 i4 i8 big-i8 u1 u2 big-u4 u8'.split(' '))(
    'reads dtype %s as written by NumPy',
    async (name) => {
      expect((await readTable(readNpyFixture(name))).rows).toEqual(
        EXPECTED_ROWS.map((row) => row.map((v) => (name.includes('u') ? v : -v))),
      );
    },
  );

  test('reads booleans and the full float16 range', async () => {
    expect((await readTable(readNpyFixture('bool'))).rows.flat()).toEqual([0, 0, 0, 1, 1, 1]);
    expect((await readTable(readNpyFixture('halves'))).rows.flat()).toEqual([
      2 ** -24,
      2 ** -14,
      0.333251953125,
      65504,
      Number.NaN,
    ]);
  });

  test('reads version 2, big-endian, Fortran-order data without modifying the source', async () => {
    const originalBytes = Buffer.from(FORTRAN_ORDER_FILE);
    for (const source of [FORTRAN_ORDER_FILE, gzipSync(FORTRAN_ORDER_FILE), createChunkedSource(FORTRAN_ORDER_FILE, 3)])
      expect((await readTable(source)).rows).toEqual(EXPECTED_ROWS);
    expect(FORTRAN_ORDER_FILE).toEqual(originalBytes);
  });

  test('flattens trailing axes in C order', async () => {
    const { x } = await readTable(readNpyFixture('fortran-cube'));
    expect(x).toEqual({ rows: 2, cols: 12, data: new Float64Array(24).map((_, i) => i) });
  });

  test('reads a large Fortran-order file in blocks', async () => {
    const [rows, cols] = [45_001, 100];
    const columnMajorData = new Float64Array(rows * cols).map(
      (_, index) => (index % rows) * cols + Math.floor(index / rows),
    );
    const header = `{'descr': '<f8', 'fortran_order': True, 'shape': (${rows}, ${cols})}`;
    const { x } = await readTable(buildNpyFile(header, new Uint8Array(columnMajorData.buffer)));
    expect([x.rows, x.data.findIndex((value, index) => value !== index)]).toEqual([rows, -1]);
  });

  test('toNpy matches the float64 output of NumPy', () => {
    expect(Buffer.from(toNpy(EXPECTED_ROWS.map((row) => row.map((value) => -value))))).toEqual(readNpyFixture('f8'));
  });

  test('toNpy matches the float32 output of NumPy and rejects overflow', () => {
    expect(
      Buffer.from(
        toNpy(
          EXPECTED_ROWS.map((row) => row.map((value) => -value)),
          'float32',
        ),
      ),
    ).toEqual(readNpyFixture('f4'));
    expect(() => toNpy([[1e39]], 'float32')).toThrow(matchError('NON_FINITE', 'npyFloat32Overflow', { value: 1e39 }));
  });

  test('reads string arrays as labels', async () => {
    expect((await readTable(FORTRAN_ORDER_FILE, { labels: readNpyFixture('strings') })).labels?.values).toEqual([
      '猫',
      'dog 🐕',
    ]);
    expect((await readTable(FORTRAN_ORDER_FILE, { labels: readNpyFixture('bytes') })).labels?.values).toEqual([
      'cat',
      'horse',
    ]);
  });

  test.each([
    ['complex', '<c16'],
    ['objects', '|O'],
    ['structured', '['],
  ])('rejects the unsupported dtype of %s.npy', async (name, type) => {
    await expect(readTable(readNpyFixture(name))).rejects.toThrow(matchError('BAD_FILE', 'arrayType', { type }));
  });

  test('rejects an infinite element and reports its location', async () => {
    await expect(readTable(toNpy([EXPECTED_ROWS[0], [1, 1, -1 / 0]]))).rejects.toThrow(
      matchError('NON_FINITE', 'infiniteCell', { row: 2, column: 'column 3' }),
    );
  });
});

describe('openTable with IDX', () => {
  test('reads raw and gzipped files and rejects truncated files', async () => {
    for (const source of [IDX_FILE, gzipSync(IDX_FILE)])
      expect((await readTable(source)).rows.flat()).toEqual([1, 2, 255, 4]);
    for (const source of [IDX_FILE.subarray(0, -1), gzipSync(IDX_FILE.subarray(0, -1))]) {
      await expect(readTable(source)).rejects.toThrow(matchError('BAD_FILE', 'arrayLength', { longer: false }));
    }
    await expect(readTable(gzipSync(IDX_FILE).subarray(0, -1))).rejects.toThrow(
      matchError('BAD_FILE', 'damagedFile', { format: 'gzip' }),
    );
  });

  test('reads multi-byte elements as big-endian', async () => {
    expect((await readTable(Buffer.from('00000b0100000002' + '0102fffe', 'hex'))).rows).toEqual([[258], [-2]]);
    expect((await readTable(Buffer.from('00000d0100000001' + '3fc00000', 'hex'))).rows).toEqual([[1.5]]);
  });
});

describe('openTable with corrupt array files', () => {
  const files = [IDX_FILE, FORTRAN_ORDER_FILE, readNpyFixture('i8'), readNpyFixture('fortran-cube')];
  const createSources = (bytes: Uint8Array) => [
    bytes,
    createChunkedSource(bytes, 7),
    createChunkedSource(bytes, 64).stream(),
  ];

  test('rejects a shape that exceeds the file size on opening', async () => {
    const createNpyWithShape = (shape: string): Buffer =>
      buildNpyFile(`{'descr': '<f8', 'fortran_order': False, 'shape': ${shape}}`);
    for (const file of [
      createNpyWithShape('(1000000000000, 8)'),
      createNpyWithShape(`(2, ${'9'.repeat(400)})`),
      Buffer.from(`00000803${'f'.repeat(24)}`, 'hex'),
    ]) {
      for (const source of [file, gzipSync(file)]) {
        await expect(openTable(source)).rejects.toThrow(matchError('BAD_FILE', 'arrayLength', { longer: false }));
      }
    }
  });

  test('rejects a file truncated at any offset', async () => {
    for (const file of [...files, ...files.map((file) => gzipSync(file))]) {
      for (let length = 0; length < file.length; length += file.length > 100 ? 3 : 1) {
        for (const source of createSources(file.subarray(0, length))) {
          await expect(readTable(source)).rejects.toMatchObject({ name: 'SpheringError', code: 'BAD_FILE' });
        }
      }
    }
  });

  test('rejects trailing bytes after the array', async () => {
    for (const source of createSources(Buffer.concat([FORTRAN_ORDER_FILE, FORTRAN_ORDER_FILE]))) {
      await expect(readTable(source)).rejects.toThrow(matchError('BAD_FILE', 'arrayLength', { longer: true }));
    }
  });

  const mutationsArbitrary = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  function applyMutations(file: Uint8Array, mutations: [number, number][]): Uint8Array {
    const bytes = Uint8Array.from(file);
    for (const [index, byte] of mutations) bytes[index % bytes.length] = byte;
    return bytes;
  }

  test('returns no infinities or throws a SpheringError for a mutated file', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...files),
        mutationsArbitrary,
        fc.nat(2),
        async (file, mutations, sourceIndex) => {
          const outcome = await readTable(createSources(applyMutations(file, mutations))[sourceIndex]).catch(
            (error) => error,
          );
          if (outcome instanceof Error) expect(outcome).toMatchObject({ name: 'SpheringError' });
          else expect(outcome.x.data.map(Math.abs)).not.toContain(1 / 0);
        },
      ),
      { numRuns: 600 },
    );
  });

  test('returns the original values or throws a SpheringError for a mutated gzip file', async () => {
    await fc.assert(
      fc.asyncProperty(mutationsArbitrary, async (mutations) => {
        const outcome = await readTable(applyMutations(gzipSync(FORTRAN_ORDER_FILE), mutations)).catch(
          (error) => error,
        );
        expect(outcome).toMatchObject(outcome instanceof Error ? { name: 'SpheringError' } : { rows: EXPECTED_ROWS });
      }),
      { numRuns: 100 },
    );
  });
});
