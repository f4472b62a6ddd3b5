import { validateOption, validateOptions } from '../utils/validation.ts';
import { FileInput } from './bytes/file-input.ts';
import { EMPTY_NUMBER_BUFFER, getRowCells } from './cell-source.ts';
import { toCellSource } from './columnar/column-batch-reader.ts';
import { openByFormat } from './formats.ts';
import { PREVIEW_OPTION_SCHEMA, sourceValidator } from './option-schemas.ts';
import { decodeTextColumn } from './text-column.ts';
import type { Preview, PreviewOptions, Source, StreamSource } from './types.ts';

/**
 * Returns the first non-blank rows of a file without header or type inference, for diagnosing a file that
 * `openTable` rejects. If the format stores column names, they are returned first, as line 0.
 */
export async function previewTable(source: Source, options: PreviewOptions = {}): Promise<Preview> {
  validateOption('previewTable', 'source', source, sourceValidator);
  validateOptions('previewTable', options, PREVIEW_OPTION_SCHEMA);
  const { rows: maxRowCount = 12, ...tableOptions } = options;
  const openedSource = await openByFormat(
    await FileInput.open(source, (source as StreamSource).name ?? 'The data'),
    tableOptions,
  );
  const sourceOrReader = 'readRowGroups' in openedSource ? toCellSource(openedSource) : openedSource;
  const rows: Preview['rows'] = [];
  if (!('scanRows' in sourceOrReader)) {
    for await (const { text, x } of sourceOrReader.readBatches({
      numbers: [],
      categories: [],
      text: [...sourceOrReader.columns.keys()],
    })) {
      const columns = text.map(decodeTextColumn);
      for (let i = 0; i < Math.min(maxRowCount, x.rows); i++)
        rows.push({ line: i + 1, cells: columns.map((cells) => cells[i]) });
      break;
    }
    return { rows };
  }
  const { names, workbook } = sourceOrReader;
  if (names) rows.push({ line: 0, cells: names });
  try {
    for await (const row of sourceOrReader.scanRows({ isPeek: true, replacesInvalidBytes: true })) {
      while (rows.length < maxRowCount && row.readNextRow(EMPTY_NUMBER_BUFFER, 0))
        if (!row.isBlank) rows.push({ line: row.line, cells: getRowCells(row) });
      if (rows.length >= maxRowCount) break;
    }
  } catch (error) {
    // Return the rows before the error, which help to diagnose it.
    if (rows.length === 0) throw error;
  }
  return workbook ? { rows, sheets: workbook.sheets } : { rows };
}
