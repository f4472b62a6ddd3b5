// The CSV tokenizer. A line ends with LF, CR, CR LF, or CR CR LF, which Python writes on Windows.

import { CARRIAGE_RETURN, LINE_FEED, loadByte, MINUS, matchBytes, QUOTE, SPACE, TAB, ZERO } from './ascii';
import { CellFormat } from './constants';
import { parseDate } from './date';
import { parseNumber, parseShortNumber } from './decimal';
import { internCell, resetDictionary } from './dictionary';

/** The high word of a quiet NaN, whose low word is free to hold a dictionary id. */
const NAN_HIGH_WORD: u32 = 0x7ff80000;

/** The number of line breaks that this call has consumed. */
let lineIndex = 0;

function isLineBreak(code: u32): bool {
  return code === LINE_FEED || code === CARRIAGE_RETURN;
}

function consumeLineBreak(position: usize): usize {
  lineIndex++;
  if (loadByte(position) === LINE_FEED) return position + 1;
  if (loadByte(position + 1) === LINE_FEED) return position + 2;
  return position + (loadByte(position + 1) === CARRIAGE_RETURN && loadByte(position + 2) === LINE_FEED ? 3 : 1);
}

/** Returns the address of the next line break, `code` or `otherCode`. One of them must follow. */
function findByte(position: usize, code: u32, otherCode: u32): usize {
  while (true) {
    const bytes = v128.load(position);
    const lineBreaks = v128.or(matchBytes(bytes, LINE_FEED), matchBytes(bytes, CARRIAGE_RETURN));
    const mask = i8x16.bitmask(v128.or(lineBreaks, v128.or(matchBytes(bytes, code), matchBytes(bytes, otherCode))));
    if (mask !== 0) return position + ctz(mask);
    position += 16;
  }
}

/** Returns the address of the next delimiter or line break. */
function findCellEnd(position: usize, delimiter: u32, delimiterLength: usize): usize {
  const firstCode = delimiter & 255;
  while (true) {
    position = inline.always(findByte(position, firstCode, delimiter === SPACE ? TAB : firstCode));
    if (delimiterLength === 1 || isLineBreak(loadByte(position))) return position;
    if ((load<u32>(position) ^ delimiter) << (32 - 8 * <u32>delimiterLength) === 0) return position;
    position++;
  }
}

/** Returns `end` if the quote is not closed before it. */
function findClosingQuote(position: usize, end: usize): usize {
  while (position < end) {
    position = inline.always(findByte(position, QUOTE, QUOTE));
    if (loadByte(position) !== QUOTE) position = consumeLineBreak(position);
    else if (loadByte(position + 1) === QUOTE) position += 2;
    else return position;
  }
  return end;
}

/** Whether [position, end) has only ASCII whitespace, no-break spaces and ideographic spaces. */
function isWhitespace(position: usize, end: usize): bool {
  while (position < end) {
    if (loadByte(position) === SPACE || loadByte(position) - TAB < 4) position++;
    else if (load<u16>(position) === 0xa0c2) position += 2;
    else if ((load<u32>(position) & 0xffffff) === 0x8080e3) position += 3;
    else return false;
  }
  return true;
}

/** Whether the `length` bytes of `text`, which is followed by zero padding, are all ASCII. */
export function isAscii(text: usize, length: usize): bool {
  let union = i8x16.splat(0);
  for (const end = text + length; text < end; text += 16) union = v128.or(union, v128.load(text));
  return i8x16.bitmask(union) === 0;
}

/**
 * Tokenizes the complete rows in `length` bytes of UTF-8 `text`, which ends with a line break and is followed by zero
 * padding. Stops before a row with an unclosed quote, or one that would exceed `cellCapacity`. Returns the row count.
 *
 * `delimiter` has its UTF-8 bytes in little-endian order; a space matches any sequence of spaces and tabs.
 * `formats` has one `CellFormat` byte for each of the first `formatCount` columns.
 * Lines are indexed from 0. Skipped are those before `firstLineIndex` and those in `skippedLines`, an ascending list
 * of i32 that ends with a sentinel above every line index.
 *
 * `cells` receives 16 bytes per cell: its start and end offsets without quotes (i32), and its value (f64). If the cell
 * is not converted, the value is a NaN whose low word is the dictionary id.
 * `rows` receives 4 i32 per row: the end index of its cells, its line index, the next line index, and whether text
 * follows a closing quote. They are preceded by 4 i32: the counts of consumed bytes and of consumed lines, whether
 * `cellCapacity` was reached, and an unused word.
 */
export function scanRows(
  text: usize,
  length: usize,
  delimiter: u32,
  formats: usize,
  formatCount: i32,
  firstLineIndex: i32,
  skippedLines: usize,
  dictionary: usize,
  cells: usize,
  cellCapacity: i32,
  rows: usize,
): i32 {
  const end = text + length;
  const delimiterLength = <usize>max<u32>(1, 4 - (clz(delimiter) >> 3));
  // `parseShortNumber` would consume a delimiter that is a minus sign, a point or a digit.
  const minShortNumberFormat: u32 = delimiter - MINUS > ZERO + 9 - MINUS ? CellFormat.DecimalComma : 256;
  let position = text;
  let rowCount = 0;
  let cellCount = 0;
  lineIndex = 0;
  resetDictionary(dictionary);
  store<i32>(rows, 0, 8);
  while (true) {
    store<i32>(rows, position - text);
    store<i32>(rows, lineIndex, 4);
    if (position >= end) return rowCount;
    while (load<i32>(skippedLines) < lineIndex) skippedLines += 4;
    if (lineIndex < firstLineIndex || lineIndex === load<i32>(skippedLines)) {
      position = consumeLineBreak(findByte(position, LINE_FEED, LINE_FEED));
      continue;
    }
    const row = rows + 16 * (rowCount + 1);
    store<i32>(row, lineIndex, 4);
    store<i32>(row, 0, 12);
    for (let column = 0; ; column++) {
      const cell = cells + 16 * cellCount;
      const format = column < formatCount ? loadByte(formats + column) : <u32>CellFormat.Skip;
      if (format >= minShortNumberFormat && format !== delimiter && cellCount < cellCapacity) {
        const numberEnd = inline.always(parseShortNumber(position, format, cell + 8));
        if (numberEnd !== 0 && (loadByte(numberEnd) === delimiter || isLineBreak(loadByte(numberEnd)))) {
          store<i32>(cell, position - text);
          store<i32>(cell, numberEnd - text, 4);
          cellCount++;
          position = numberEnd;
          if (loadByte(position) !== delimiter) break;
          position++;
          continue;
        }
      }

      while (loadByte(position) === SPACE || (delimiter === SPACE && loadByte(position) === TAB)) position++;
      if (delimiter === SPACE && column > 0 && isLineBreak(loadByte(position))) break;
      if (cellCount++ === cellCapacity) {
        store<i32>(rows, 1, 8);
        return rowCount;
      }
      const keyStart = position;
      let contentStart = position;
      let contentEnd: usize;
      if (loadByte(position) === QUOTE) {
        contentEnd = inline.always(findClosingQuote(++contentStart, end));
        if (contentEnd === end) return rowCount;
        position = inline.always(findCellEnd(contentEnd + 1, delimiter, delimiterLength));
        if (position > contentEnd + 1 && !isWhitespace(contentEnd + 1, position)) store<i32>(row, 1, 12);
      } else position = contentEnd = inline.always(findCellEnd(position, delimiter, delimiterLength));

      store<i32>(cell, contentStart - text);
      store<i32>(cell, contentEnd - text, 4);
      let value: f64 = NaN;
      if (format >= <u32>CellFormat.DecimalComma) value = parseNumber(contentStart, contentEnd, format);
      else if (format >= <u32>CellFormat.IsoDate) value = parseDate(contentStart, contentEnd, format);
      if (!isNaN(value)) store<f64>(cell, value, 8);
      else {
        // The key includes the opening quote, because "NA" is a value and NA is missing.
        store<i32>(cell, format === CellFormat.Skip ? -1 : internCell(keyStart, contentEnd - keyStart, column), 8);
        store<u32>(cell, NAN_HIGH_WORD, 12);
      }
      if (isLineBreak(loadByte(position))) break;
      position += delimiterLength;
    }
    position = consumeLineBreak(position);
    store<i32>(row, cellCount);
    store<i32>(row, lineIndex, 8);
    rowCount++;
  }
}
