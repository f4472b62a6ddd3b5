/** Infers the layout of a table from its first megabyte. */
import { type CellSource, readSampleRows } from '../../cell-source.ts';
import { ColumnNameIndex, deduplicateNames } from '../../column-names.ts';
import { createError } from '../../errors.ts';
import { MAX_ROW_LENGTH } from '../../limits.ts';
import { groupCodesByColumn, MissingCodes, parseMissingCodeOption } from '../../missing-codes.ts';
import type { InferredColumn } from '../../record-batch-reader.ts';
import type { TableOptions } from '../../types.ts';
import type { TableLayout } from '../layout.ts';
import { rankSummaryEvidence } from '../read/summary-rows.ts';
import { ColumnTypeCounter, filterNonMissing } from './column-type.ts';
import { sniffDecimalSeparators } from './decimal-separator.ts';
import { assertNoSecondHeader } from './header.ts';
import { isFirstColumnRowIndex, scanAmbiguousColumns } from './scan-columns.ts';
import { findTableRegion, type TableRegion } from './table-region.ts';

const SAMPLE_CHARACTER_COUNT = 2 ** 20;
const MIN_SAMPLE_ROW_COUNT = 8;
/** Column names that pandas and readr generate for an index when they read CSV or write Parquet. */
const INDEX_NAME_PATTERN = /^(?:Unnamed: \d+(?:\.\d+)?|\.\.\.\d+|__index_level_\d+__)$/;

function isSampleFull(rowCount: number, characterCount: number): boolean {
  return characterCount > (rowCount < MIN_SAMPLE_ROW_COUNT ? MAX_ROW_LENGTH : SAMPLE_CHARACTER_COUNT);
}

/** If `isRereadable`, columns whose type is ambiguous in the sample are scanned further. */
export async function sniffLayout(
  fileName: string,
  cellSource: CellSource,
  options: TableOptions,
  isRereadable: boolean,
): Promise<TableLayout> {
  const { forms = [], skip = 0, skipLines = [], ignore = [], text = [] } = options;
  const { sharedCodes, columnCodes } = parseMissingCodeOption(options.na);
  const sharedMissingCodes = new MissingCodes([...sharedCodes, ...forms.flatMap((form) => form.missingCodes ?? [])]);
  // Until the header is found, the codes of one column apply to all.
  const missingCodes = sharedMissingCodes.addCodes(columnCodes.flatMap(([, codes]) => codes));
  const { rows, isComplete } = await readSampleRows(
    cellSource,
    { firstLine: skip + 1, skippedLines: new Set(skipLines) },
    isSampleFull,
  );
  if (rows.length === 0)
    throw cellSource.workbook
      ? createError('emptySheet', { file: fileName, ...cellSource.workbook })
      : createError('emptyFile', { file: fileName });
  const { names, columnCount, dataRows, firstLine, footerLines, warnings }: TableRegion = cellSource.names
    ? {
        names: cellSource.names,
        columnCount: cellSource.names.length,
        dataRows: rows,
        firstLine: skip + 1,
        footerLines: [],
        warnings: [],
      }
    : await findTableRegion(fileName, cellSource, { rows, isComplete }, options, missingCodes);
  const rowRange = { cellSource, firstLine, skippedLines: new Set([...skipLines, ...footerLines]) };

  const headerNames = Array.from({ length: columnCount }, (_, j) => names?.[j].replace(INDEX_NAME_PATTERN, '') ?? '');
  const columnNames = deduplicateNames(headerNames);
  const nameIndex = new ColumnNameIndex(fileName, columnNames);
  const codesByColumn = groupCodesByColumn(columnCodes, (key) => nameIndex.findKeyIndex(key));
  const columnMissingCodes = columnNames.map((_, j) => sharedMissingCodes.addCodes(codesByColumn.get(j)));
  const columnCells = Array.from({ length: columnCount }, (_, j) =>
    filterNonMissing(
      dataRows.map((row) => row.cells[j]),
      columnMissingCodes[j],
    ),
  );
  const typeCounters = columnCells.map((column) => new ColumnTypeCounter().addCells(column));
  if (!cellSource.names)
    assertNoSecondHeader(
      fileName,
      dataRows,
      typeCounters.map(({ kind }) => kind),
      missingCodes,
    );
  const mayHaveUnreadFooter = !isComplete && cellSource.format === 'csv' && !cellSource.mayEndWithFooter;
  const scanRange = {
    ...rowRange,
    footerKinds: mayHaveUnreadFooter ? typeCounters.map(({ kind }) => kind) : undefined,
  };
  const scansPastSample = !isComplete && isRereadable;
  if (scansPastSample)
    await scanAmbiguousColumns(
      { ...scanRange, firstLine: dataRows[dataRows.length - 1].nextLine },
      typeCounters,
      columnMissingCodes,
    );

  const columns: InferredColumn[] = columnNames.map((name, j) => ({
    name,
    named: headerNames[j] !== '',
    ...typeCounters[j].getTypeInfo(name),
  }));
  if (names) markIndexColumns(columns, names, columnCells);
  else if (columnCount > 1 && (await isFirstColumnRowIndex(scanRange, columnCells[0], !scansPastSample)))
    columns[0].semanticType = 'row-counter';
  for (const column of columns)
    if (column.kind === 'number' && cellSource.declaredTextColumns?.has(column.name)) column.semanticType = 'text';

  const excludedColumns = new Set([...ignore, ...text].map((key) => nameIndex.findKeyIndex(key)));
  // A stored number has no separator, so only the strings of a typed format are evidence.
  const writtenCells = columnCells.map((cells, j) =>
    cellSource.delimiter
      ? cells
      : filterNonMissing(
          dataRows.map((row) => (row.isStoredNumber?.[j] ? '' : row.cells[j])),
          columnMissingCodes[j],
        ),
  );
  const separators = options.decimal
    ? { decimal: options.decimal, defaultsToDecimalPoint: false }
    : sniffDecimalSeparators(columns, writtenCells, excludedColumns, cellSource.delimiter);
  if (columns.some(({ decimal }, j) => decimal === ',' && !excludedColumns.has(j)))
    warnings.push({ id: 'decimalCommas', values: {} });
  const percentageColumns = columns.filter(({ unit }) => unit === '%').map(({ name }) => name);
  if (percentageColumns.length > 0) warnings.push({ id: 'percentages', values: { columns: percentageColumns } });

  // Empty rows make the row count depend on `keepEmptyRows`, so it is left undefined.
  const hasEmptyRows = dataRows.some(
    ({ precedingBlankWidth, line }) => line > firstLine && precedingBlankWidth >= Math.min(2, columnCount),
  );
  const declaredRowCount = skip + skipLines.length === 0 ? cellSource.rowCount : undefined;
  return {
    ...rowRange,
    fileName,
    options,
    columns,
    denseColumns: new Set(columnCells.keys().filter((j) => dataRows.length - columnCells[j].length <= 1)),
    ...separators,
    mayHaveUnreadFooter,
    summaryEvidence: columns.map(({ kind, decimal = separators.decimal }, j) =>
      kind === 'number' ? rankSummaryEvidence(dataRows, j, decimal) : 0,
    ),
    unverifiedEmptyColumns:
      isComplete || isRereadable || options.forms
        ? []
        : [...columns.keys()].filter((j) => columns[j].kind === 'empty' && !excludedColumns.has(j)),
    rowCount: isComplete && !hasEmptyRows ? dataRows.length : declaredRowCount,
    warnings,
  };
}

/** Marks unnamed integer columns before the first named column as a data frame index, which need not be consecutive. */
function markIndexColumns(columns: InferredColumn[], names: readonly string[], columnCells: readonly string[][]): void {
  const firstNamedIndex = columns.findIndex(({ named }) => named);
  for (const [j, column] of columns.entries()) {
    const isUnnamed = j < firstNamedIndex || names[j].startsWith('__index_level_');
    // R writes row 100,000 as "1e+05".
    if (isUnnamed && column.kind === 'number' && columnCells[j].every((cell) => Number.isInteger(+cell)))
      column.semanticType = 'row-counter';
  }
}
