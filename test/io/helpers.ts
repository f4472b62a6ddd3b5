import { readFileSync } from 'node:fs';
import { toRows } from '../../src/index.ts';
import { loadTable, loadTyped, openTable, type Source, type TableOptions } from '../../src/io/index.ts';

export const encodeUtf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

export async function readTable(source: string | Source, options?: TableOptions) {
  const table = await openTable(typeof source === 'string' ? encodeUtf8(source) : source, options);
  const result = await loadTable(table);
  return { table, ...result, rows: toRows(result.x) };
}

/** Returns a rereadable source that streams `bytes` in chunks of `chunkSize`. */
export function createChunkedSource(bytes: Uint8Array, chunkSize: number) {
  return {
    stream(): ReadableStream<Uint8Array> {
      let offset = 0;
      return new ReadableStream({
        pull(controller) {
          if (offset >= bytes.length) return controller.close();
          controller.enqueue(bytes.slice(offset, offset + chunkSize));
          offset += chunkSize;
        },
      });
    },
  };
}

export function buildNpyFile(header: string, payload: Uint8Array = new Uint8Array(), version = 1): Buffer {
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(header.length + 1);
  return Buffer.concat([
    Buffer.from('\x93NUMPY', 'latin1'),
    Buffer.of(version, 0),
    length,
    encodeUtf8(`${header}\n`),
    payload,
  ]);
}

/** Reads the rows as objects, with the columns in `options.forms` or, by default, all columns. */
export async function readRecords(source: string | Source, options: TableOptions = {}) {
  const table = await openTable(typeof source === 'string' ? encodeUtf8(source) : source, options);
  const { columns, x, text } = (
    await loadTyped(table, { columns: options.forms ?? table.columns.map(({ name }) => name) })
  ).rows;
  return toRows(x).map((numbers, i) => {
    const categories = text.map((column) => column[i]);
    return Object.fromEntries(
      columns.map(({ name, kind }) => [name, /number|date/.test(kind) ? numbers.shift() : categories.shift()]),
    );
  });
}

export const readFixture = (name: string): Buffer => readFileSync(`test/fixtures/formats/${name}`);

/** Reads the columns in `options.forms` or, by default, all columns, as arrays by name. */
export async function readColumns(source: string | Source, options?: TableOptions) {
  const records = await readRecords(source, options);
  return Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((record) => record[name])]));
}
