import { NULL_INDEX, type StringVector } from '../columnar/column-source.ts';
import type { JsonScanner } from './json-scanner.ts';

const MIN_SAMPLE_ROW_COUNT = 512;
const FNV_PRIME = 16_777_619;
/** After this many collisions a token is appended without a slot, so that no input takes quadratic time. */
const MAX_PROBE_COUNT = 8;

/** Dictionary-encodes the text of one column of a row group by its bytes, so that each distinct token is decoded once. */
export class StringColumnBuilder implements StringVector {
  readonly indices: Int32Array;
  readonly values: string[] = [];
  /** An open-addressing table of indices into `tokens`. Its length is a power of 2. */
  private readonly slots: Int32Array;
  private readonly tokens: { bytes: Uint8Array; start: number; length: number; valueIndex: number }[] = [];

  constructor(rowCapacity: number) {
    this.indices = new Int32Array(rowCapacity).fill(NULL_INDEX);
    this.slots = new Int32Array(1 << (33 - Math.clz32(rowCapacity - 1))).fill(NULL_INDEX);
  }

  setText(row: number, text: string): void {
    this.indices[row] = this.values.push(text) - 1;
  }

  /** Sets `row` to the scalar that `scanner` has read from `start`. */
  setToken(row: number, scanner: JsonScanner, start: number): void {
    // Nearly all tokens so far are distinct, as timestamps are, so a lookup would not save any decoding.
    if (row >= MIN_SAMPLE_ROW_COUNT && this.values.length > 0.95 * row) {
      this.setText(row, scanner.decodeToken(start));
      return;
    }
    const { bytes, offset: end } = scanner;
    const { slots, tokens } = this;
    const length = end - start;
    let hash = 0;
    for (let k = start; k < end; k++) hash = Math.imul(hash ^ bytes[k], FNV_PRIME);
    for (let probe = 0; probe < MAX_PROBE_COUNT; probe++) {
      const slot = ((hash ^ (hash >>> 16)) + probe) & (slots.length - 1);
      if (slots[slot] === NULL_INDEX) {
        slots[slot] = tokens.push({ bytes, start, length, valueIndex: this.values.length }) - 1;
        break;
      }
      const token = tokens[slots[slot]];
      let k = 0;
      if (token.length === length) while (k < length && bytes[start + k] === token.bytes[token.start + k]) k++;
      if (k === length) {
        this.indices[row] = token.valueIndex;
        return;
      }
    }
    this.setText(row, scanner.decodeToken(start));
  }
}
