import { type DecimalSeparator, inferSeparator, parseFormattedNumber } from '../../number-parsing.ts';
import type { InferredColumn } from '../../record-batch-reader.ts';
import type { TableLayout } from '../layout.ts';

type ColumnCells = readonly (readonly string[])[];

const MAX_VOTE_COUNT = 25;
/** Shortcuts for the common cells, which avoid `parseFormattedNumber`. */
const AMBIGUOUS_PATTERN = /^-?[1-9]\d{0,2}[.,]\d{3}$/;
const FRACTION_PATTERN = /^-?\d+([.,])\d+$/;

/** Returns the decimal separator implied by most unambiguous numbers in the cells of `columns`, if any. */
export function sniffDecimalSeparator(columns: ColumnCells): DecimalSeparator | undefined {
  const votes = { '.': 0, ',': 0 };
  let firstSeparator: DecimalSeparator | undefined;
  for (const cells of columns) {
    for (let i = 0, voteCount = 0; i < cells.length && voteCount < MAX_VOTE_COUNT; i++) {
      const separator = findImpliedSeparator(cells[i]);
      if (!separator) continue;
      firstSeparator ??= separator;
      votes[separator]++;
      voteCount++;
    }
  }
  if (votes[','] === votes['.']) return firstSeparator;
  return votes[','] > votes['.'] ? ',' : '.';
}

function findImpliedSeparator(cell: string): DecimalSeparator | undefined {
  if (!/[.,，．]/.test(cell) || AMBIGUOUS_PATTERN.test(cell)) return undefined;
  const fractionSeparator = FRACTION_PATTERN.exec(cell)?.[1];
  if (fractionSeparator) return fractionSeparator as DecimalSeparator;
  const candidates = parseFormattedNumber(cell);
  return candidates && inferSeparator(candidates);
}

/**
 * Sets the `decimal` of each numeric column from its own cells, and returns the fallback for ambiguous columns. Only
 * the columns outside `excludedColumns` contribute to the fallback, and only if they agree.
 */
export function sniffDecimalSeparators(
  columns: InferredColumn[],
  columnCells: ColumnCells,
  excludedColumns: ReadonlySet<number | undefined>,
  delimiter?: string,
): Pick<TableLayout, 'decimal' | 'sharedDecimalColumns' | 'defaultsToDecimalPoint'> {
  const numericIndices = [...columns.keys()].filter((j) => columns[j].kind === 'number');
  for (const j of numericIndices) columns[j].decimal = sniffDecimalSeparator([columnCells[j]]);
  const isShared = (j: number): boolean => !excludedColumns.has(j) && !columns[j].semanticType;
  const sharedIndices = numericIndices.filter(isShared);
  const separators = new Set(sharedIndices.flatMap((j) => columns[j].decimal ?? []));
  return {
    decimal: separators.size === 1 ? [...separators][0] : undefined,
    sharedDecimalColumns: new Set(separators.size === 0 ? columns.keys().filter(isShared) : []),
    defaultsToDecimalPoint:
      separators.size === 0 &&
      shouldDefaultToDecimalPoint(
        sharedIndices.map((j) => columnCells[j]),
        delimiter,
      ),
  };
}

/** Whether an ambiguous 1.234 defaults to a fraction. It does not with a semicolon delimiter, or in a column with 951. */
export function shouldDefaultToDecimalPoint(columns: ColumnCells, delimiter = ','): boolean {
  if (delimiter === ';') return false;
  // R writes both 1.251 and 951 in comma-delimited files, but a format that pads 1.2 to 1.200 would also pad 951.
  const pattern = delimiter === ',' ? /\.\d\d0(?!\d)/ : /\./;
  const columnsWithPoint = columns.filter((cells) => cells.some((cell) => pattern.test(cell)));
  const mayGroupThousands = columnsWithPoint.some((cells) => cells.some((cell) => /^-?\d{1,3}(?![\d.])/.test(cell)));
  return !mayGroupThousands && (delimiter === ',' || columnsWithPoint.length > 0);
}
