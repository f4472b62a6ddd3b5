import type { CellSource, RawRow, RowSample } from '../../cell-source.ts';
import { createError } from '../../errors.ts';
import type { MissingCodes } from '../../missing-codes.ts';
import type { TableOptions } from '../../types.ts';
import type { ParserWarning } from '../../warnings.ts';
import { countFooterRows, findFooterPastSample } from './footer.ts';
import { findTableStart, inferBodyKinds } from './header.ts';

export interface TableRegion {
  names?: string[];
  columnCount: number;
  dataRows: RawRow[];
  firstLine: number;
  /** Line numbers of the footer below the table. */
  footerLines: number[];
  warnings: ParserWarning[];
}

/** Separates the table from its preamble and footer. */
export async function findTableRegion(
  fileName: string,
  cellSource: CellSource,
  { rows, isComplete }: RowSample,
  options: TableOptions,
  missingCodes: MissingCodes,
): Promise<TableRegion> {
  // With a space delimiter, "#" is parsed as a separate cell; merge it with the next cell.
  for (const { cells } of cellSource.delimiter === ' ' ? rows : [])
    if (cells[0] === '#' && cells.length > 1) cells.splice(0, 2, `# ${cells[1]}`);
  const kinds = inferBodyKinds(rows, missingCodes);
  const footerRows = isComplete
    ? rows.splice(rows.length - countFooterRows(rows, kinds))
    : await findFooterPastSample(
        cellSource,
        { firstLine: rows[rows.length - 1].line, skippedLines: new Set(options.skipLines) },
        kinds,
      );
  const { preambleRowCount, names, columnCount } = findTableStart(
    fileName,
    rows,
    isComplete ? inferBodyKinds(rows, missingCodes) : kinds,
    options,
    missingCodes,
  );
  const dataRows = rows.slice(names ? preambleRowCount + 1 : preambleRowCount);
  if (dataRows.length === 0) throw createError('headerOnly', { file: fileName });

  const warnings: ParserWarning[] = [];
  const { workbook } = cellSource;
  if (workbook && workbook.sheets.length > 1 && options.sheet === undefined)
    warnings.push({ id: 'sheetRead', values: workbook });
  if (preambleRowCount > 0)
    warnings.push({ id: 'titleSkipped', values: { lines: rows[preambleRowCount].line - (options.skip ?? 0) - 1 } });
  if (footerRows.length > 0)
    warnings.push({ id: 'footerSkipped', values: { lines: footerRows.length, from: footerRows[0].line } });
  if (
    columnCount === 1 &&
    cellSource.delimiter &&
    !options.delimiter &&
    dataRows.every(({ cells }) => /\S {2,}\S/.test(cells[0]))
  )
    warnings.push({ id: 'noDelimiter', values: {} });
  if (!names && options.header === undefined) warnings.push({ id: 'noHeader', values: {} });
  const footerLines = footerRows.flatMap(({ line, nextLine }) =>
    Array.from({ length: nextLine - line }, (_, i) => line + i),
  );
  return {
    names,
    columnCount,
    dataRows,
    firstLine: names ? rows[preambleRowCount].nextLine : dataRows[0].line,
    footerLines,
    warnings,
  };
}
