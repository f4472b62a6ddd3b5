/** Locations and hints that several I/O error messages share. */
import type { LocalizedText } from '../../i18n/localizer.ts';
import type { MessageContext } from '../../i18n/message-context.ts';

export interface FileLocation {
  file: string;
}

/** Text files and workbooks set `line`; other formats set `row`. Both are 1-based. */
export interface SourceLocation extends FileLocation {
  line?: number;
  row?: number;
  column?: string;
}

export interface CellLocation extends SourceLocation {
  cell: string;
}

/** Translates `sentences` as one paragraph, so that `context` can omit the hints for unsupported options. */
export function translateSentences(context: MessageContext, ...sentences: LocalizedText[]): string {
  return context.translate(
    sentences.map(([english]) => english).join(' '),
    sentences.map(([, chinese]) => chinese).join(''),
  );
}

/** For example: `data.csv, line 7, column "age"`. */
export function formatLocation({ file, line, row, column }: SourceLocation, context: MessageContext): string {
  const position = column?.match(/^column (\d+)$/)?.[1];
  const quotedName = column && context.quoteName(column);
  const englishParts = [
    file,
    line && `line ${line}`,
    row && `row ${row}`,
    column && `column ${position ?? quotedName}`,
  ];
  const chineseRow = line ? `第 ${line} 行` : row ? `第 ${row} 条记录` : '';
  const chineseColumn = position ? `第 ${position} 列` : column ? `${quotedName}列` : '';
  return context.translate(englishParts.filter(Boolean).join(', '), `${file} ${chineseRow}${chineseColumn}`);
}

/** For example: `data.csv, line 7, column "age": "unknown"`. */
export function formatCell(location: CellLocation, context: MessageContext): string {
  return formatLocation(location, context) + context.translate(': ', '的') + context.quoteName(location.cell);
}

export function createSkipLineHint({ line, row }: SourceLocation, { formatOption }: MessageContext): LocalizedText {
  const option = formatOption('skipLines', line ?? row);
  return [`To skip this ${line ? 'line' : 'row'}, use ${option}.`, `要跳过这一行，请用${option}。`];
}

export function createMissingCodeHint({ cell }: CellLocation, { formatOption }: MessageContext): LocalizedText {
  const option = formatOption('na', cell);
  return [`To treat it as a missing value, use ${option}.`, `要把它视为缺失值，请用${option}。`];
}

export function createIgnoreColumnHint({ column }: SourceLocation, { formatOption }: MessageContext): LocalizedText {
  const option = formatOption('ignore', column);
  return [`To exclude the column, use ${option}.`, `要排除这一列，请用${option}。`];
}

export function createTextColumnHint({ column }: SourceLocation, { formatOption }: MessageContext): LocalizedText {
  const option = formatOption('text', column);
  return [`To read the column as text, use ${option}.`, `要按文本读取这一列，请用${option}。`];
}
