import type { CellSource } from '../cell-source.ts';
import type { SourceLocation } from '../errors.ts';
import type { DecimalSeparator } from '../number-parsing.ts';
import type { InferredColumn } from '../record-batch-reader.ts';
import type { TableOptions } from '../types.ts';
import type { ParserWarning } from '../warnings.ts';

/** The position and column types of a table within a `CellSource`. Produced by `sniffLayout`, consumed by `readBatches`. */
export interface TableLayout {
  fileName: string;
  cellSource: CellSource;
  options: TableOptions;
  /** Data rows are the lines from `firstLine` onward, excluding `skippedLines`. */
  firstLine: number;
  skippedLines: Set<number>;
  columns: InferredColumn[];
  /** Whether the end of the source has not been searched for a footer, so that each pass must detect it. */
  mayHaveUnreadFooter: boolean;
  /** Per column, the evidence that the last row of the sample holds its total. See `rankSummaryEvidence`. */
  summaryEvidence: number[];
  /** Indices of the columns with at most one missing cell in the sample, in which a blank cell is anomalous. */
  denseColumns: ReadonlySet<number>;
  /** The decimal separator of columns whose own cells are ambiguous. Undefined until a number determines it. */
  decimal?: DecimalSeparator;
  /** Indices of the columns whose numbers may still determine `decimal`. Default: all. */
  sharedDecimalColumns?: ReadonlySet<number>;
  /** Whether to parse an ambiguous number such as 1.234 with a decimal point while `decimal` is undefined. */
  defaultsToDecimalPoint: boolean;
  /** Indices of the columns of a one-shot stream that are empty in the sample, and may have values after it. */
  unverifiedEmptyColumns: readonly number[];
  rowCount?: number;
  warnings: ParserWarning[];
}

export function getSourceLocation({ fileName, cellSource }: TableLayout, line: number): SourceLocation {
  return cellSource.names ? { file: fileName, row: line } : { file: fileName, line };
}
