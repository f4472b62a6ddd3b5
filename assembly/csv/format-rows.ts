// The CSV writer.

import {
  APOSTROPHE,
  AT_SIGN,
  CARRIAGE_RETURN,
  COMMA,
  EQUALS,
  LINE_FEED,
  loadByte,
  MINUS,
  matchBytes,
  PLUS,
  POINT,
  QUOTE,
  SEMICOLON,
  SPACE,
  TAB,
  ZERO,
} from './ascii';
import { writeShortestDecimal } from './decimal';
import { isFormula, writeNumber } from './host';

/** A prefilter for `isFormula` on nonempty text, which passes negative numbers and text that starts with a letter. */
function mayBeFormula(start: usize, end: usize): bool {
  const first = loadByte(start);
  if (first === MINUS || first === PLUS) {
    while (++start < end) if (loadByte(start) - ZERO > 9 && loadByte(start) !== POINT) return true;
    return false;
  }
  // These lead bytes cover all non-ASCII whitespace.
  return (
    first <= SPACE || first === EQUALS || first === AT_SIGN || first === 0xc2 || first - 0xe1 < 3 || first === 0xef
  );
}

/** Copies [start, end) to `output`. Returns whether it contains a quote, a line break or any common delimiter. */
function copyAndFindSpecialBytes(start: usize, end: usize, output: usize): bool {
  for (; start < end; start += 16, output += 16) {
    const bytes = v128.load(start);
    v128.store(output, bytes);
    const delimiters = v128.or(v128.or(matchBytes(bytes, COMMA), matchBytes(bytes, SEMICOLON)), matchBytes(bytes, TAB));
    const lineBreaks = v128.or(matchBytes(bytes, LINE_FEED), matchBytes(bytes, CARRIAGE_RETURN));
    const mask = i8x16.bitmask(v128.or(v128.or(delimiters, lineBreaks), matchBytes(bytes, QUOTE)));
    if (mask !== 0) return start + ctz(mask) < end;
  }
  return false;
}

/**
 * Prefixes formula-like text with an apostrophe to prevent CSV injection. Quotes text that contains any common
 * delimiter, because a spreadsheet may select a different delimiter from the one written.
 */
function writeText(start: usize, end: usize, output: usize): usize {
  if (start === end) return output;
  const prefixLength = <usize>(mayBeFormula(start, end) && isFormula(start, end));
  store<u8>(output, APOSTROPHE);
  const hasOuterSpace = (prefixLength === 0 && loadByte(start) === SPACE) || loadByte(end - 1) === SPACE;
  if (!hasOuterSpace && !copyAndFindSpecialBytes(start, end, output + prefixLength))
    return output + prefixLength + end - start;
  store<u8>(output++, QUOTE);
  store<u8>(output, APOSTROPHE);
  for (output += prefixLength; start < end; start++) {
    if (loadByte(start) === QUOTE) store<u8>(output++, QUOTE);
    store<u8>(output++, loadByte(start));
  }
  store<u8>(output, QUOTE);
  return output + 1;
}

/**
 * Writes `rowCount` lines of `columnCount` cells at `output`, and returns the end address.
 *
 * `columns` has 2 i32 per output column. For a column of the row-major matrix `x`, they are its index and 0. For a text
 * column, they are the address of its bytes, and the address of `rowCount` start offsets followed by as many end
 * offsets. `emptyRowFlags` has one byte per row, which is nonzero if the row is written blank.
 */
export function formatRows(
  x: usize,
  rowCount: i32,
  rowStride: i32,
  columns: usize,
  columnCount: i32,
  emptyRowFlags: usize,
  delimiter: u32,
  output: usize,
): usize {
  for (let i = 0; i < rowCount; i++, x += 8 * rowStride) {
    const rowStart = output;
    const isEmpty = loadByte(emptyRowFlags + i) !== 0;
    for (let j = 0; j < columnCount; j++) {
      const source = <usize>load<i32>(columns + 8 * j);
      const offsets = <usize>load<i32>(columns + 8 * j, 4);
      if (!isEmpty && offsets === 0) {
        const value = load<f64>(x + 8 * source);
        const end = writeShortestDecimal(value, output);
        output = end !== 0 ? end : writeNumber(value, output);
      } else if (!isEmpty) {
        output = writeText(
          source + load<i32>(offsets + 4 * i),
          source + load<i32>(offsets + 4 * (rowCount + i)),
          output,
        );
      }
      store<u8>(output++, delimiter);
    }
    // Quote a row that consists of one blank cell, because CSV parsers skip blank lines.
    if (output === rowStart + 1) {
      store<u16>(rowStart, QUOTE * 257);
      output += 2;
    }
    store<u8>(output - 1, LINE_FEED);
  }
  return output;
}
