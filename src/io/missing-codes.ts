import type { Matrix } from '../linalg/matrix.ts';
import { isPlainNumber } from './cells.ts';
import type { TableOptions } from './types.ts';

/** User-defined missing-value codes. A numeric code such as −999 is matched by value. */
export class MissingCodes {
  readonly codes: ReadonlySet<string>;
  readonly numericCodes: readonly number[];

  constructor(codes: readonly string[] = []) {
    this.codes = new Set(codes.map((code) => code.trim()));
    this.numericCodes = [...this.codes].filter(isPlainNumber).map(Number);
  }

  get isEmpty(): boolean {
    return this.codes.size === 0;
  }

  has(cell: string): boolean {
    // A lookup would hash `cell`.
    if (this.isEmpty) return false;
    return (
      this.codes.has(cell) || (this.numericCodes.length > 0 && isPlainNumber(cell) && this.numericCodes.includes(+cell))
    );
  }

  /** Returns the union with `codes`, which is this object if they are empty. */
  addCodes(codes: readonly string[] = []): MissingCodes {
    return codes.length > 0 ? new MissingCodes([...this.codes, ...codes]) : this;
  }

  /** Replaces the numeric codes in column `j` with NaN, in place. */
  replaceWithNaN({ data, cols }: Matrix, j: number): void {
    for (const code of this.numericCodes) {
      for (let offset = j; offset < data.length; offset += cols) if (data[offset] === code) data[offset] = Number.NaN;
    }
  }
}

export interface MissingCodeOption {
  /** The codes that name no column. */
  sharedCodes: string[];
  /** Pairs of a column name or position, and the codes for that column. */
  columnCodes: [column: string, codes: readonly string[]][];
}

export function parseMissingCodeOption(na: TableOptions['na'] = []): MissingCodeOption {
  const items = [na].flat();
  return {
    sharedCodes: items.filter((item) => typeof item === 'string'),
    columnCodes: items.flatMap((item) => (typeof item === 'string' ? [] : Object.entries(item))),
  };
}

/** Groups `columnCodes` by column index. Omits the columns for which `findIndex` returns undefined. */
export function groupCodesByColumn(
  columnCodes: MissingCodeOption['columnCodes'],
  findIndex: (column: string) => number | undefined,
): Map<number, string[]> {
  const codesByIndex = new Map<number, string[]>();
  for (const [column, codes] of columnCodes) {
    const index = findIndex(column);
    if (index !== undefined) codesByIndex.set(index, [...(codesByIndex.get(index) ?? []), ...codes]);
  }
  return codesByIndex;
}
