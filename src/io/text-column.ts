/** Passthrough cells. They may be kept as bytes, so that copying a column to the output creates no strings. */
import { ByteBuffer } from './bytes/byte-buffer.ts';

/** Cell i is the UTF-8 text `bytes[starts[i], ends[i])`. The columns of a batch share `bytes`. */
export interface Utf8Column {
  bytes: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
}

/** One trimmed cell per row. */
export type TextColumn = string[] | Utf8Column;

const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

/** Decodes the shared bytes once if they are ASCII, because slicing a string is faster than decoding each cell. */
export function decodeTextColumns(columns: readonly TextColumn[]): string[][] {
  const textByBytes = new Map<Uint8Array, string>();
  return columns.map((column) => {
    if (Array.isArray(column)) return column;
    const { bytes, starts, ends } = column;
    const text = textByBytes.get(bytes) ?? decoder.decode(bytes);
    textByBytes.set(bytes, text);
    const cells = new Array<string>(starts.length);
    for (let i = 0; i < cells.length; i++)
      cells[i] =
        text.length === bytes.length
          ? text.slice(starts[i], ends[i])
          : decoder.decode(bytes.subarray(starts[i], ends[i]));
    return cells;
  });
}

export function decodeTextColumn(column: TextColumn): string[] {
  return decodeTextColumns([column])[0];
}

/** A null cell is encoded as blank. */
export function encodeTextColumns(columns: readonly (readonly (string | null)[])[]): Utf8Column[] {
  const buffer = new ByteBuffer();
  const offsets = new Int32Array(columns.reduce((count, { length }) => count + length, 1));
  let cellCount = 0;
  const bounds = columns.map((cells) => {
    const firstCell = cellCount;
    for (const cell of cells) {
      buffer.appendText(cell ?? '');
      offsets[++cellCount] = buffer.length;
    }
    return { starts: offsets.subarray(firstCell, cellCount), ends: offsets.subarray(firstCell + 1, cellCount + 1) };
  });
  const bytes = buffer.contents;
  return bounds.map(({ starts, ends }) => ({ bytes, starts, ends }));
}

/** Returns the cells whose row index satisfies `predicate`. */
export function filterTextColumn(column: TextColumn, predicate: (rowIndex: number) => boolean): TextColumn {
  const isKept = (_: unknown, i: number): boolean => predicate(i);
  if (Array.isArray(column)) return column.filter(isKept);
  return { bytes: column.bytes, starts: column.starts.filter(isKept), ends: column.ends.filter(isKept) };
}
