/** Classifies the first row of a table as a header or as data. */
import { isDateString } from '../../../utils/dates.ts';
import type { RawRow } from '../../cell-source.ts';
import { isMissingNumber } from '../../cells.ts';
import { isNumericText, parseNumberLeniently, parseUnit } from '../../number-parsing.ts';
import type { ColumnKind } from '../../types.ts';
import { PLACEHOLDER_PATTERN } from './column-type.ts';

/** A value is an outlier if its distance from its column's range exceeds this multiple of the range. */
const OUTLIER_RANGE_FACTOR = 10;
/** A random sequence of this length is monotonic with probability below 0.001. */
const MIN_MONOTONIC_LENGTH = 7;

/** Returns the `cells` in numeric columns that are neither numeric nor missing. */
export function findNonNumericCells(cells: readonly string[], kinds: readonly ColumnKind[]): string[] {
  return cells.filter((cell, j) => kinds[j] === 'number' && !isMissingNumber(cell) && !isNumericText(cell));
}

/** Whether the first column is 0, 1, 2, … (pandas) or 1, 2, 3, … (R). */
export function hasRowNumbers(rows: readonly RawRow[]): boolean {
  const firstNumber = rows[0].cells[0] === '0' ? 0 : 1;
  return rows.every(({ cells }, i) => cells[0] === String(firstNumber + i));
}

/** Returns whether `cells` is a header row or, if that is ambiguous, the text of the ambiguous cell. */
export function detectHeaderRow(
  cells: readonly string[],
  bodyRows: readonly RawRow[],
  kinds: readonly ColumnKind[],
): boolean | string {
  if (bodyRows.length === 0) return !cells.some(isNumericText);
  // pandas writes a blank header cell for its index column.
  if (cells[0] === '' && bodyRows.length > 1 && bodyRows[0].cells[0] === '0' && hasRowNumbers(bodyRows)) return true;
  const isDataLike = (cell: string, j: number): boolean =>
    isDateString(cell) || bodyRows.some((bodyRow) => bodyRow.cells[j] === cell);
  if (!kinds.includes('number')) return !cells.some((cell, j) => cell !== '' && isDataLike(cell, j));

  const nonNumericCells = findNonNumericCells(cells, kinds);
  const numericIndices = [...cells.keys()].filter((j) => kinds[j] === 'number' && isNumericText(cells[j]));
  // A header such as "Na" (sodium) also matches the missing-value pattern.
  if (numericIndices.length + nonNumericCells.length === 0) {
    if (cells.every(isMissingNumber) || cells.some((cell, j) => cell !== '' && isDataLike(cell, j))) return false;
    // A blank cell is an unnamed column, unless its column has missing values, as a row of data then may too.
    const isBlankInBody = (cell: string, j: number): boolean => cell === '' && bodyRows.some((row) => !row.cells[j]);
    const blankCount = cells.filter((cell) => cell === '').length;
    if (blankCount === 0 || cells.filter(isBlankInBody).length < blankCount) return true;
    return cells.find((cell) => !isMissingNumber(cell)) as string;
  }
  // A single distinct string may be an annotation such as "absent"; a dash or #DIV/0! is rarely a column name.
  const distinctCount = new Set(nonNumericCells.filter((cell) => !PLACEHOLDER_PATTERN.test(cell))).size;
  if (distinctCount > 1 && nonNumericCells.length >= numericIndices.length) return true;
  const textIndices = [...cells.keys()].filter((j) => kinds[j] !== 'number' && cells[j] !== '');
  const hasTextHeader = textIndices.some((j) => !isDataLike(cells[j], j));
  if (numericIndices.length === 0) {
    const isAmbiguous =
      (textIndices.length > 0 && !hasTextHeader) ||
      (distinctCount === 0 && (nonNumericCells.length > 1 || !hasTextHeader));
    return isAmbiguous ? nonNumericCells[0] : true;
  }
  // "10 mg" and "25%" are column names if the values below them have no unit.
  if (
    numericIndices.every((j) => parseUnit(cells[j]) && !bodyRows.some((bodyRow) => parseUnit(bodyRow.cells[j] ?? '')))
  )
    return true;

  // Numeric column names (years, wavelengths, pandas' 0, 1, 2, …) are monotonic.
  const [numbers, ...rows] = [{ cells }, ...bodyRows].map((bodyRow) =>
    numericIndices.map((j) => parseNumberLeniently(bodyRow.cells[j] ?? '')),
  );
  const isArithmeticSequence = isEvenlySpaced(numbers) && !isEvenlySpaced(rows[0]);
  const isZeroBasedRange = numbers.length > 1 && numbers.every((number, j) => number === j);
  const hasFractions = rows.some((row) => row.some((value) => value % 1));
  const hasBlankCorner = cells[0] === '' && bodyRows.every((bodyRow) => bodyRow.cells[0] !== '');
  const yearLikeRows = rows.filter((row) => row.every((value) => value > 1000 && value < 3000));
  const isYearSequence = numbers.every(isYear) && isMonotonic(numbers) && 2 * yearLikeRows.length < rows.length;
  if ((isArithmeticSequence || isZeroBasedRange || isYearSequence) && (nonNumericCells.length > 0 || hasBlankCorner))
    return true;
  if (
    isYearSequence &&
    (isArithmeticSequence || (hasTextHeader && (numbers.length > 2 || Math.abs(numbers[1] - numbers[0]) === 1)))
  )
    return true;
  if (isZeroBasedRange && (numbers.length > MIN_MONOTONIC_LENGTH || (hasFractions && numbers.length > 2))) return true;

  const isAxisSequence =
    isArithmeticSequence &&
    (Math.min(numbers[0], numbers[1]) >= 100 || (hasTextHeader && numbers.every((n, j) => n === j + 1)));
  const isSingleYear = hasTextHeader && numbers.length === 1 && isYear(numbers[0]) && yearLikeRows.length === 0;
  const isAmbiguous =
    nonNumericCells.length > 0 ||
    (isZeroBasedRange && hasFractions) ||
    isAxisSequence ||
    isYearSequence ||
    isSingleYear ||
    isOutlierRow(numbers, rows);
  return isAmbiguous && (nonNumericCells[0] ?? cells[numericIndices[0]]);
}

function isYear(number: number): boolean {
  return Number.isInteger(number) && number >= 1800 && number <= 2100;
}

function isEvenlySpaced(numbers: readonly number[]): boolean {
  const step = numbers[1] - numbers[0];
  const matchesStep = (number: number, j: number): boolean =>
    j === 0 || Math.abs(number - numbers[j - 1] - step) < 0.2 * Math.abs(step);
  return numbers.length > 2 && numbers.every(matchesStep);
}

function isMonotonic(numbers: readonly number[]): boolean {
  const direction = numbers[1] - numbers[0];
  return numbers.length > 1 && numbers.every((number, j) => j === 0 || (number - numbers[j - 1]) * direction > 0);
}

/** Whether `numbers` is monotonic and differs from `rows` in magnitude or in monotonicity. */
function isOutlierRow(numbers: readonly number[], rows: readonly (readonly number[])[]): boolean {
  if (!isMonotonic(numbers) || rows.length < 3) return false;
  const outlierFlags = numbers.map((number, j) => {
    const column = rows.map((row) => row[j]).filter(Number.isFinite);
    const [min, max] = [Math.min(...column), Math.max(...column)];
    return max > min && Math.max(min - number, number - max) > OUTLIER_RANGE_FACTOR * (max - min);
  });
  const isMonotonicityRare = 2 * rows.filter(isMonotonic).length < rows.length;
  return (
    outlierFlags.every(Boolean) ||
    (isMonotonicityRare &&
      (numbers.length >= MIN_MONOTONIC_LENGTH || (numbers.length > 2 && outlierFlags.includes(true))))
  );
}
