import { isDateString } from '../../../utils/dates.ts';
import { EMPTY_NUMBER_BUFFER, getRowCells, type RawRow, type ScanOptions } from '../../cell-source.ts';
import { isMissingNumber } from '../../cells.ts';
import { MAX_ROW_LENGTH } from '../../limits.ts';
import { isNumericText } from '../../number-parsing.ts';
import { CsvScanner } from '../read/csv-scanner.ts';
import { COMMENT_PREFIX_PATTERN, findModalWidth } from './column-type.ts';

/** In tie-breaking order: commas occur inside cells more often than tabs or semicolons do. */
const CANDIDATE_DELIMITERS = ['\t', ';', ',', '，', '|', ' '];
const MAX_SCORED_CELLS_PER_ROW = 50;

/** An unescaped quote suggests the wrong delimiter, so such a row is represented as one blank cell. */
type CandidateRow = Pick<RawRow, 'line' | 'cells'> & { hasUnescapedQuote: boolean; isQuoted: boolean[] };

/** Reads at least 20 lines, to pass any preamble, and up to 200 within 64 Ki characters. Independent of chunk boundaries. */
export async function readSampleText(chunks: AsyncIterable<string>, skippedLineCount: number): Promise<string> {
  let [text, lineCount] = ['', -skippedLineCount];
  for await (const chunk of chunks) {
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', end + 1)) {
      if (++lineCount === 200 || (lineCount >= 20 && text.length + end > 2 ** 16))
        return text + chunk.slice(0, end + 1);
    }
    text += chunk;
    if (text.length > MAX_ROW_LENGTH) break;
  }
  return text;
}

/** Selects the delimiter that maximizes row-width uniformity plus the fraction of digits in numeric or date cells. */
export function sniffDelimiter(fileName: string, text: string, scanOptions: ScanOptions): string {
  const candidates = CANDIDATE_DELIMITERS.map((delimiter) => {
    // Skip delimiters that do not occur. Tab is always parsed, because later checks use its rows as the lines.
    const rows =
      delimiter === '\t' || text.includes(delimiter) ? splitRows(fileName, text, delimiter, scanOptions) : [];
    return { delimiter, rows, score: scoreDelimiter(rows, delimiter) };
  });
  const [tabCandidate] = candidates;
  // Cells may contain spaces, so space competes with tab or a uniform delimiter only if spaces separate numbers.
  const viableCandidates = candidates
    .slice(0, -1)
    .filter(({ rows, score }) => score > 0 && (rows === tabCandidate.rows || hasUniformWidth(rows)));
  if (viableCandidates.some(({ rows }) => !rows.every(hasSpacedNumbers))) candidates.pop();
  const bestCandidate = candidates.reduce((best, candidate) => (candidate.score > best.score ? candidate : best));
  // In a single-column file, commas are part of the numbers.
  return bestCandidate.score === 0 || isSingleColumn(tabCandidate.rows) || isDecimalCommaColumn(tabCandidate.rows)
    ? '\t'
    : bestCandidate.delimiter;
}

/** Returns the header width when rows may omit trailing cells: the width of the first row that reaches the modal width. */
export function inferHeaderWidth(fileName: string, text: string, delimiter: string, scanOptions: ScanOptions): number {
  const rows = splitRows(fileName, text, delimiter, scanOptions);
  const { width } = findModalWidth(rows);
  return rows.find(({ cells }) => cells.length >= width)?.cells.length ?? 0;
}

function splitRows(fileName: string, text: string, delimiter: string, scanOptions: ScanOptions): CandidateRow[] {
  const rows: CandidateRow[] = [];
  const scanner = new CsvScanner(fileName, delimiter, scanOptions);
  scanner.appendBytes(new TextEncoder().encode(text));
  scanner.scanBlock();
  while (scanner.readNextRow(EMPTY_NUMBER_BUFFER, 0)) {
    const { line, isBlank, hasUnescapedQuote } = scanner;
    const cells = hasUnescapedQuote ? [''] : getRowCells(scanner);
    const isQuoted = cells.map((_, j) => !hasUnescapedQuote && scanner.isQuoted(j));
    if (!isBlank) rows.push({ line, hasUnescapedQuote, cells, isQuoted });
  }
  return rows;
}

function hasUniformWidth(rows: readonly CandidateRow[]): boolean {
  return findModalWidth(rows).fraction === 1;
}

function isNumberOrDate(cell: string): boolean {
  return isNumericText(cell) || isDateString(cell);
}

function hasSpacedNumbers({ cells }: CandidateRow): boolean {
  const containsSeveralNumbers = (cell: string): boolean =>
    !isNumberOrDate(cell) && cell.split(/ +/).filter(isNumericText).length > 1;
  return cells.some(containsSeveralNumbers) || (cells.some((cell) => cell.includes(' ')) && !cells.some(isNumericText));
}

/** Whether `lines` are an optional title, a single header cell, and then numbers such as "1,5" or "1 200". */
function isSingleColumn(lines: readonly CandidateRow[]): boolean {
  if (lines.some(({ hasUnescapedQuote }) => hasUnescapedQuote)) return false;
  const isNumericRow = ({ cells }: CandidateRow): boolean =>
    cells.length === 1 && (isNumericText(cells[0]) || isMissingNumber(cells[0]));
  const [header, ...rows] = lines.slice(
    Math.max(
      0,
      lines.findLastIndex((line) => !isNumericRow(line)),
    ),
  );
  const [name] = header?.cells ?? [];
  const hasHeader = header?.cells.length === 1 && !/[,;|，]|^# /.test(name) && !name.split(/ +/).every(isNumericText);
  const isSpaceDelimited = name?.includes(' ') && rows.every(({ cells }) => cells[0].includes(' '));
  const canBeDataRow = (line: CandidateRow): boolean =>
    isNumericRow(line) || line.cells.length > 1 || /,\S/.test(line.cells[0]);
  return (
    hasHeader &&
    !isSpaceDelimited &&
    rows[0]?.line === header.line + 1 &&
    !lines.slice(0, -rows.length - 1).some(canBeDataRow)
  );
}

/** Whether `lines` include values such as "0,025" or "-0,5", which are implausible as two integers. */
function isDecimalCommaColumn(lines: readonly CandidateRow[]): boolean {
  const texts = lines.map(({ cells }) => cells.join('\t'));
  return texts.every((text) => /^-?\d+(?:,\d+)?$/.test(text)) && texts.some((text) => /^-0,|,0\d\d/.test(text));
}

function scoreDelimiter(allRows: readonly CandidateRow[], delimiter: string): number {
  const nonCommentRows = allRows.filter(({ cells }) => !COMMENT_PREFIX_PATTERN.test(cells[0]));
  const rows = nonCommentRows.length > 0 ? nonCommentRows : allRows;
  const { width, fraction } = findModalWidth(rows);
  if (width < 2) return 0;
  const cells = rows.flatMap((row) => row.cells.slice(0, MAX_SCORED_CELLS_PER_ROW));
  // ",45" more likely results from the wrong delimiter than from a fraction.
  const valueCells = cells.filter((cell) => cell[0] !== ',' && isNumberOrDate(cell));
  // Spaces also occur in text, so a space delimiter requires at least half of the cells to be values or quoted.
  if (delimiter === ' ') {
    const quotedCells = rows.flatMap((row) =>
      row.cells.filter((_, j) => j < MAX_SCORED_CELLS_PER_ROW && row.isQuoted[j]),
    );
    if (2 * (valueCells.length + quotedCells.filter((cell) => !isNumberOrDate(cell)).length) < cells.length) return 0;
  }
  return fraction + countDigits(valueCells) / Math.max(1, countDigits(cells));
}

function countDigits(cells: readonly string[]): number {
  return cells.join('').replace(/\D+/g, '').length;
}
