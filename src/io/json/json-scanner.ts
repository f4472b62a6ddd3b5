/**
 * A tokenizer for UTF-8 JSON. Unlike `JSON.parse`, it creates no objects, preserves key order and long integers, and
 * accepts Python's NaN and Infinity.
 */
import { convertDecimalToDouble, POWERS_OF_TEN } from '../decimal-conversion.ts';
import { createError } from '../errors.ts';

const TAB = 9;
export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const COLON = 58;
const UPPERCASE_E = 69;
export const OPEN_BRACKET = 91;
const BACKSLASH = 92;
export const CLOSE_BRACKET = 93;
const LOWERCASE_E = 101;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;
export const END_OF_INPUT = -1;

/** Bounds the recursion of `skipValue` and `JSON.stringify`. */
const MAX_DEPTH = 1000;
export const UTF8_ENCODER = /* @__PURE__ */ new TextEncoder();
const UTF8_DECODER = /* @__PURE__ */ new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const LITERALS = /* @__PURE__ */ ['null', 'true', 'false', 'Infinity', '-Infinity'].map((literal) => ({
  token: createToken(literal),
  value: Number(literal),
  isBoolean: literal === 'true' || literal === 'false',
}));
const IS_NUMBER_BYTE = /* @__PURE__ */ Uint8Array.from(
  { length: 256 },
  (_, byte) => +/[-+.\deE]/.test(String.fromCharCode(byte)),
);
/** Matches the tokens that `JSON.parse` rejects or rounds. Strings and fractions match so that they are preserved. */
const TOKEN_PATTERN = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)|(-?\d+)([.eE][-+.\deE]*)?/g;

/** UTF-8 text as 32-bit words, so that 4 bytes are compared at once. The last word may overlap the one before it. */
export interface Token {
  length: number;
  words: Int32Array;
}

/** Pads `text` to 4 bytes with NUL, which valid JSON never contains. */
export function createToken(text: string): Token {
  const { buffer, length } = UTF8_ENCODER.encode(text.padEnd(4, '\0'));
  const view = new DataView(buffer);
  const words = Int32Array.from({ length: Math.ceil(length / 4) }, (_, k) =>
    view.getInt32(Math.min(4 * k, length - 4), true),
  );
  return { length, words };
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

/** Each method starts at `offset` and advances it. Invalid JSON throws a `SyntaxError`. */
export class JsonScanner {
  offset = 0;
  /** The number of line feeds that `peekCode` has skipped. */
  lineFeedCount = 0;
  /** The value of the last number or null, which is NaN. */
  number = Number.NaN;
  readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly fileName: string;

  constructor(bytes: Uint8Array, fileName: string) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.fileName = fileName;
  }

  /** Skips whitespace and returns the next byte, or `END_OF_INPUT`. */
  peekCode(): number {
    const code = this.offset < this.bytes.length ? this.bytes[this.offset] : END_OF_INPUT;
    return code > SPACE ? code : this.skipWhitespace();
  }

  private skipWhitespace(): number {
    const { bytes } = this;
    for (; this.offset < bytes.length; this.offset++) {
      const code = bytes[this.offset];
      if (code > SPACE) return code;
      if (code === LINE_FEED) this.lineFeedCount++;
      else if (code !== SPACE && code !== CARRIAGE_RETURN && code !== TAB) return code;
    }
    return END_OF_INPUT;
  }

  /** Returns the 1-based number of the line of `bytes` that contains `offset`. Takes linear time. */
  findLineNumber(): number {
    const precedingBytes = this.bytes.subarray(0, Math.min(this.offset, this.bytes.length - 1));
    return precedingBytes.reduce((line, byte) => (byte === LINE_FEED ? line + 1 : line), 1);
  }

  createSyntaxError(): SyntaxError {
    const [excerpt] = new TextDecoder().decode(this.bytes.subarray(this.offset, this.offset + 20)).split(/[\r\n]/);
    return new SyntaxError(excerpt ? `unexpected ${JSON.stringify(excerpt)}` : 'unexpected end of line');
  }

  /** Consumes the opening byte of an array or object. If it is empty, also consumes `closingCode` and returns false. */
  enterContainer(closingCode: number): boolean {
    this.offset++;
    if (this.peekCode() !== closingCode) return true;
    this.offset++;
    return false;
  }

  /** Consumes a comma and returns true, or `closingCode` and returns false. */
  advanceMember(closingCode: number): boolean {
    const code = this.peekCode();
    if (code !== COMMA && code !== closingCode) throw this.createSyntaxError();
    this.offset++;
    return code === COMMA;
  }

  /** Consumes `token` if it is next. */
  consumeToken({ length, words }: Token): boolean {
    const { view, offset } = this;
    if (offset + length > this.bytes.length) return false;
    const last = words.length - 1;
    for (let k = 0; k < last; k++) if (view.getInt32(offset + 4 * k, true) !== words[k]) return false;
    if (view.getInt32(offset + length - 4, true) !== words[last]) return false;
    this.offset = offset + length;
    return true;
  }

  /** Reads a key and its colon. */
  readKey(): string {
    if (this.peekCode() !== QUOTE) throw this.createSyntaxError();
    const start = this.offset;
    this.skipString();
    const key = this.decodeToken(start);
    if (this.peekCode() !== COLON) throw this.createSyntaxError();
    this.offset++;
    return key;
  }

  /**
   * Consumes the scalar that starts with `code`. Returns true if it is text: a string, a boolean, or an integer that a
   * double cannot represent. Otherwise sets `number`.
   */
  readScalar(code: number): boolean {
    if (code === QUOTE) {
      this.skipString();
      return true;
    }
    return code <= NINE ? !this.readShortNumber() && this.readNumber() : this.readLiteral();
  }

  /** Returns the text of the scalar that spans from `start` to `offset`. */
  decodeToken(start: number): string {
    if (this.bytes[start] !== QUOTE) return this.decodeRange(start, this.offset);
    const text = this.decodeRange(start + 1, this.offset - 1);
    return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
  }

  /** Does not validate numbers or escape sequences. */
  skipValue(code: number = this.peekCode(), depth = 0): void {
    if (code === OPEN_BRACE || code === OPEN_BRACKET) this.skipContainer(depth);
    else if (isDigit(code === MINUS ? this.bytes[this.offset + 1] : code)) this.skipNumber();
    else this.readScalar(code);
  }

  /** Calls `readMember`, which must consume one value, for each member of the array or object at `offset`. */
  visitMembers(readMember: (key?: string) => void): void {
    const closingCode = this.peekCode() === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
    for (let hasMember = this.enterContainer(closingCode); hasMember; hasMember = this.advanceMember(closingCode))
      readMember(closingCode === CLOSE_BRACE ? this.readKey() : undefined);
  }

  /** Reads any value as compact JSON text. */
  readJsonText(): string {
    const start = this.offset;
    this.skipValue();
    const json = this.decodeRange(start, this.offset).replace(TOKEN_PATTERN, (token, nonFinite, integer, fraction) => {
      if (nonFinite) return 'null';
      return integer && !fraction && !Number.isSafeInteger(Number(integer)) ? `"${integer}"` : token;
    });
    return JSON.stringify(JSON.parse(json));
  }

  private decodeRange(start: number, end: number): string {
    try {
      return UTF8_DECODER.decode(this.bytes.subarray(start, end));
    } catch (error) {
      throw createError('wrongEncoding', { file: this.fileName, encoding: 'utf-8' }, error);
    }
  }

  private skipContainer(depth: number): void {
    if (depth === MAX_DEPTH) throw new SyntaxError(`more than ${MAX_DEPTH} levels of nesting`);
    const closingCode = this.bytes[this.offset] === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
    for (let hasMember = this.enterContainer(closingCode); hasMember; hasMember = this.advanceMember(closingCode)) {
      if (closingCode === CLOSE_BRACE) {
        if (this.peekCode() !== QUOTE) throw this.createSyntaxError();
        this.skipString();
        this.peekCode();
        if (this.bytes[this.offset] !== COLON) throw this.createSyntaxError();
        this.offset++;
      }
      this.skipValue(this.peekCode(), depth + 1);
    }
  }

  private skipNumber(): void {
    const { bytes } = this;
    let end = this.offset;
    while (IS_NUMBER_BYTE[bytes[end]]) end++;
    this.offset = end;
  }

  private skipString(): void {
    const { bytes } = this;
    for (let end = this.offset + 1; end < bytes.length && bytes[end] >= SPACE; end++) {
      if (bytes[end] === BACKSLASH) end++;
      else if (bytes[end] === QUOTE) {
        this.offset = end + 1;
        return;
      }
    }
    throw new SyntaxError('unterminated string');
  }

  private readLiteral(): boolean {
    for (let k = 0; k < LITERALS.length; k++) {
      if (!this.consumeToken(LITERALS[k].token)) continue;
      this.number = LITERALS[k].value;
      return LITERALS[k].isBoolean;
    }
    const end = this.offset + 'NaN'.length;
    if (String.fromCharCode(...this.bytes.subarray(this.offset, end)) !== 'NaN') throw this.createSyntaxError();
    [this.offset, this.number] = [end, Number.NaN];
    return false;
  }

  /** A fast path in 32-bit integer arithmetic. Returns false unless the number has at most 9 digits and no exponent. */
  private readShortNumber(): boolean {
    const { bytes, offset: start } = this;
    const digitStart = bytes[start] === MINUS ? start + 1 : start;
    let end = digitStart;
    let digits = 0;
    let code = bytes[end];
    for (; isDigit(code); code = bytes[++end]) digits = (10 * digits + code - ZERO) | 0;
    const integerEnd = end;
    if (code === POINT)
      for (code = bytes[++end]; isDigit(code); code = bytes[++end]) digits = (10 * digits + code - ZERO) | 0;
    const integerLength = integerEnd - digitStart;
    const fractionLength = end > integerEnd ? end - integerEnd - 1 : 0;
    const isValid = (bytes[digitStart] === ZERO ? integerLength === 1 : integerLength > 0) && end !== integerEnd + 1;
    if (!isValid || integerLength + fractionLength > 9 || code === LOWERCASE_E || code === UPPERCASE_E) return false;
    const magnitude = digits / POWERS_OF_TEN[fractionLength];
    this.number = digitStart > start ? -magnitude : magnitude;
    this.offset = end;
    return true;
  }

  private readNumber(): boolean {
    const { bytes, offset: start } = this;
    const digitStart = bytes[start] === MINUS ? start + 1 : start;
    let end = digitStart;
    let pointOffset = -1;
    let head = 0;
    let tail = 0;
    let tailDigitCount = 0;
    let code = bytes[end];
    for (; ; code = bytes[++end]) {
      if (isDigit(code)) {
        if (head < 1e14) head = 10 * head + (code - ZERO);
        else {
          tail = 10 * tail + (code - ZERO);
          tailDigitCount++;
        }
      } else if (code === POINT && pointOffset < 0) pointOffset = end;
      else break;
    }
    const integerDigitCount = (pointOffset < 0 ? end : pointOffset) - digitStart;
    if (integerDigitCount === 0) return this.readLiteral();
    if (pointOffset === end - 1 || (integerDigitCount > 1 && bytes[digitStart] === ZERO))
      throw this.createSyntaxError();

    let exponent = pointOffset < 0 ? 0 : pointOffset + 1 - end;
    const hasExponent = code === LOWERCASE_E || code === UPPERCASE_E;
    if (hasExponent) {
      const sign = bytes[++end];
      if (sign === PLUS || sign === MINUS) end++;
      const exponentStart = end;
      let magnitude = 0;
      for (; isDigit(bytes[end]); end++) magnitude = 10 * magnitude + (bytes[end] - ZERO);
      if (end === exponentStart) throw this.createSyntaxError();
      exponent += sign === MINUS ? -magnitude : magnitude;
    }
    this.offset = end;
    const value = convertDecimalToDouble(head, tail, tailDigitCount, exponent);
    this.number = Number.isNaN(value) ? Number(this.decodeRange(start, end)) : digitStart > start ? -value : value;
    return tailDigitCount > 0 && pointOffset < 0 && !hasExponent && !Number.isSafeInteger(this.number);
  }
}
