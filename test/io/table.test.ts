import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { toRows } from '../../src/index.ts';
import { describeLeftOut, loadTable, matchColumns, openTable, toNpy } from '../../src/io/index.ts';
import { matchError } from '../errors.ts';
import { createChunkedSource, encodeUtf8, readTable } from './helpers.ts';

const LARGE_CSV = `x,y\n${Array.from({ length: 150_000 }, (_, i) => `${i},${i / 4}\n`).join('')}`;

describe('openTable sources and options', () => {
  test('reads identical rows from a Blob, an ArrayBuffer and a stream', async () => {
    const bytes = encodeUtf8(LARGE_CSV);
    const { x } = await readTable(bytes);
    expect([x.rows, x.data.at(-1)]).toEqual([150_000, 149_999 / 4]);
    const streams = [bytes, gzipSync(bytes)].map((contents) => createChunkedSource(contents, 50_000).stream());
    for (const source of [new Blob([LARGE_CSV]), bytes.buffer as ArrayBuffer, ...streams]) {
      expect(Buffer.from((await readTable(source)).x.data.buffer).equals(Buffer.from(x.data.buffer))).toBe(true);
    }
  });

  test('supports repeated passes except over a one-shot stream', async () => {
    const file = new File(['a\n1\n'], 'one.csv');
    const [fileResult, streamResult] = await Promise.all([readTable(file), readTable(file.stream())]);
    expect([fileResult.table.name, (await loadTable(fileResult.table)).x]).toEqual(['one.csv', fileResult.x]);
    await expect(loadTable(streamResult.table)).rejects.toThrow(matchError('BAD_FILE', 'spentStream'));
  });

  test('propagates a source error for raw and gzipped streams', async () => {
    for (const firstChunk of [encodeUtf8('a,b\n'), gzipSync(LARGE_CSV).subarray(0, 100)]) {
      const stream = new ReadableStream({
        start: (controller) => controller.enqueue(firstChunk),
        pull: (controller) => controller.error(new Error('unplugged')),
      });
      await expect(readTable(stream)).rejects.toThrow('unplugged');
    }
  });

  test('reports progress and supports an abort signal', async () => {
    const table = await openTable(encodeUtf8(LARGE_CSV));
    const fractions: number[] = [];
    await loadTable(table, { onProgress: (fraction) => fractions.push(fraction) });
    expect([fractions.length > 1, fractions.at(-1)]).toEqual([true, 1]);
    const controller = new AbortController();
    const abortedPromise = loadTable(table, { signal: controller.signal, onProgress: () => controller.abort() });
    await expect(abortedPromise).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('rejects a path string and an unknown option', async () => {
    await expect(openTable('a.csv' as never)).rejects.toThrow(
      matchError('BAD_OPTION', 'invalidOption', { option: 'source' }),
    );
    await expect(readTable('a\n1', { lable: 'a' } as never)).rejects.toThrow(
      matchError('BAD_OPTION', 'unknownOption', { option: 'lable' }),
    );
  });

  test('loadTable rejects a non-table argument and invalid options', async () => {
    const tablePromise = openTable(encodeUtf8('a\n1'));
    for (const invalidTable of [tablePromise, encodeUtf8('a\n1'), 'a.csv', undefined]) {
      await expect(loadTable(invalidTable as never)).rejects.toThrow(
        matchError('BAD_OPTION', 'invalidOption', { option: 'table' }),
      );
    }
    const loadPromise = loadTable(await tablePromise, { text: 'a' as never });
    await expect(loadPromise).rejects.toThrow(
      matchError('BAD_OPTION', 'invalidOption', { caller: 'loadTable', option: 'text' }),
    );
  });

  test('rejects a column name if the file has no header', async () => {
    await expect(readTable('1,7\n5,2\n', { label: 'y' })).rejects.toThrow(
      matchError('BAD_OPTION', 'noSuchFileColumn', { name: 'y', names: [] }),
    );
  });
});

describe('loadTable labels', () => {
  const data = 'a,b\n1,2\n3,4\n5,7\n';
  const readLabelFile = async (labels: string, label?: string) =>
    (await readTable(data, { labels: encodeUtf8(labels), label })).labels;

  test('selects the label column by normalized name or by position', async () => {
    for (const label of ['wine type', ' WINE_TYPE', '2']) {
      const { labels, features, table } = await readTable('a;Wine Type\n1,5;1\n2;1,0\n3;\n', { label });
      expect(labels).toEqual({ name: 'Wine Type', kind: 'number', values: Float64Array.of(1, 1, Number.NaN) });
      expect([features, describeLeftOut(table.leftOut)]).toEqual([['a'], '"Wine Type" (label)']);
    }
    await expect(readTable(data, { label: 'c' })).rejects.toThrow(
      matchError('BAD_OPTION', 'noSuchFileColumn', { name: 'c', names: ['a', 'b'] }),
    );
  });

  test('reads text labels, including "None"', async () => {
    const { labels } = await readTable('a,y\n1, None\n2,NA\n3,cafe\u0301\n4,7\n5,x\n', { label: 'y' });
    expect(labels).toMatchObject({ kind: 'text', values: ['None', null, 'café', '7', 'x'] });
  });

  test('rejects a non-numeric cell in a regression target', async () => {
    const text = `a,price\n${Array.from({ length: 30 }, (_, i) => `1,${i}.5\n`).join('')}1,ask\n`;
    await expect(readTable(text, { label: 'price' })).rejects.toThrow(
      matchError('BAD_VALUE', 'wordAmongLabels', { line: 32, cell: 'ask' }),
    );
    expect((await readTable(text, { label: 'price', text: ['price'] })).labels?.kind).toBe('text');
  });

  test.each(['T shirt\nAnkle boot\nBag\n', 'kind\nT shirt\nAnkle boot\nBag\n', ',0\n0,T shirt\n1,Ankle boot\n2,Bag\n'])(
    'reads a separate label file: %j',
    async (labels) => {
      expect((await readLabelFile(labels))?.values).toEqual(['T shirt', 'Ankle boot', 'Bag']);
    },
  );

  test('selects one column of a separate label file', async () => {
    const labels = 'id,y\n7,1\n8,0\n9,1\n';
    expect((await readLabelFile(labels, 'y'))?.values).toEqual(Float64Array.of(1, 0, 1));
    await expect(readLabelFile(labels)).rejects.toThrow(
      matchError('BAD_OPTION', 'whichLabelColumn', { names: ['id', 'y'] }),
    );
  });

  test('keeps labels aligned with rows across batches', async () => {
    const labels = toNpy(Array.from({ length: 150_000 }, (_, i) => [i]));
    const result = await readTable(LARGE_CSV, { labels });
    expect(result.rows.findIndex(([x], i) => result.labels?.values[i] !== x)).toBe(-1);
  });

  test('rejects a label count that differs from the row count', async () => {
    await expect(readLabelFile('1\n2\n')).rejects.toThrow(
      matchError('BAD_SHAPE', 'labelFileLength', { labels: 2, rows: 3 }),
    );
    await expect(readLabelFile('1\n2\n3\n4\n')).rejects.toThrow(
      matchError('BAD_SHAPE', 'labelFileLength', { labels: 4, rows: 3 }),
    );
  });
});

describe('matchColumns', () => {
  const loadFeatureRows = async (source: Uint8Array, features: string[]) =>
    toRows((await loadTable(await openTable(source), { features })).x);

  test('matches by name and prefers an exact match', async () => {
    expect(await loadFeatureRows(encodeUtf8('B ,c,a\n2,3,1\n'), ['a', 'b'])).toEqual([[1, 2]]);
    expect(await loadFeatureRows(encodeUtf8('t,T\n1,2\n'), ['T', 't'])).toEqual([[2, 1]]);
    await expect(loadFeatureRows(encodeUtf8('t,u\n1,2\n'), ['T', 't'])).rejects.toMatchObject({ code: 'BAD_SHAPE' });
    await expect(loadFeatureRows(encodeUtf8('a,c\n1,2\n'), ['a', 'b'])).rejects.toThrow(
      matchError('BAD_SHAPE', 'unmatchedColumns', { missing: ['b'], spare: ['c'] }),
    );
  });

  test('matches by order if either side has no names, and requires equal column counts', async () => {
    expect(await loadFeatureRows(toNpy([[1, 2]]), ['a', 'b'])).toEqual([[1, 2]]);
    expect(await loadFeatureRows(encodeUtf8('a,b\n1,2\n'), ['column 1', 'column 2'])).toEqual([[1, 2]]);
    const wideTable = await openTable(toNpy([[1, 2, 3]]));
    for (const requestedColumns of [2, ['a', 'b'], ['column 1', 'column 2']]) {
      expect(() => matchColumns(wideTable, requestedColumns)).toThrow(
        matchError('BAD_SHAPE', 'unmatchedWidth', { found: 3, needed: 2, numeric: true }),
      );
    }
  });

  test('skips a label column at a different position in a headerless file', async () => {
    const table = await openTable(encodeUtf8('9,1,2\n'), { label: '1' });
    expect(matchColumns(table, ['column 1', 'column 2']).map(({ name }) => name)).toEqual(['column 2', 'column 3']);
  });
});
