/** Flattens JSON records: the fields of an object `a` are `a.x` and `a.y`, and a list of numbers `v` is `v[0]`, `v[1]`, …. */
import { MAX_NESTING_DEPTH, type StoredColumn } from '../columnar/column-source.ts';
import { createError } from '../errors.ts';
import { MAX_COLUMN_COUNT } from '../limits.ts';
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  createToken,
  type JsonScanner,
  OPEN_BRACE,
  OPEN_BRACKET,
  type Token,
} from './json-scanner.ts';

export class JsonField {
  readonly name: string;
  readonly depth: number;
  /** The key and its colon, as most writers encode them. */
  readonly keyToken: Token;
  /** `keyToken` after a comma. */
  readonly separatedKeyToken: Token;
  readonly isFlattened: boolean;
  children?: Map<string, JsonField> = undefined;
  /** The fields that last came first in this object, and next in its parent. Predicting a key avoids decoding it. */
  firstChild?: JsonField = undefined;
  nextSibling?: JsonField = undefined;
  /** Whether the field has had any value other than a flattened object. */
  isLeaf = false;
  /** The list length, 0 for a single column, or −1 while every value has been missing. */
  length = -1;
  firstColumn = -1;

  constructor(key: string, parent?: JsonField, unflattenedNames?: ReadonlySet<unknown>) {
    this.name = parent?.depth ? `${parent.name}.${key}` : key;
    this.depth = parent ? parent.depth + 1 : 0;
    this.keyToken = createToken(`${JSON.stringify(key)}:`);
    this.separatedKeyToken = createToken(`,${JSON.stringify(key)}:`);
    this.isFlattened = !unflattenedNames?.has(this.name);
  }
}

export interface LeafReader {
  /** Consumes the value of `field`, which starts with the byte `code`. */
  readLeaf(scanner: JsonScanner, field: JsonField, code: number): void;
}

/** The fields of all records. As a `LeafReader`, it adds those of one more record. */
export class RecordSchema implements LeafReader {
  private readonly root = new JsonField('');
  private readonly leaves: JsonField[] = [];
  private columnCount = 0;
  private readonly fileName: string;
  private readonly unflattenedNames: ReadonlySet<unknown>;

  constructor(fileName: string, unflattenedNames: ReadonlySet<unknown>) {
    this.fileName = fileName;
    this.unflattenedNames = unflattenedNames;
  }

  /** Consumes the object or array at the offset of `scanner`. The keys of an array are its indices. */
  readRecord(scanner: JsonScanner, reader: LeafReader, parent: JsonField = this.root): void {
    const closingCode = scanner.peekCode() === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
    if (!scanner.enterContainer(closingCode)) return;
    const isObject = closingCode === CLOSE_BRACE;
    let field = this.readField(scanner, parent, undefined, isObject ? undefined : 0);
    for (let position = 1; ; position++) {
      const code = scanner.peekCode();
      if (code === OPEN_BRACE && field.isFlattened && field.depth <= MAX_NESTING_DEPTH) {
        field.children ??= new Map();
        this.readRecord(scanner, reader, field);
      } else reader.readLeaf(scanner, field, code);
      const { nextSibling } = field;
      if (isObject && nextSibling && scanner.consumeToken(nextSibling.separatedKeyToken)) field = nextSibling;
      else if (scanner.advanceMember(closingCode))
        field = this.readField(scanner, parent, field, isObject ? undefined : position);
      else return;
    }
  }

  /** Returns the field that follows `previous` in `parent`: that of the next key, which it consumes, or of `position` in an array. */
  private readField(scanner: JsonScanner, parent: JsonField, previous?: JsonField, position?: number): JsonField {
    const predictedField = previous ? previous.nextSibling : parent.firstChild;
    scanner.peekCode();
    if (predictedField && (position !== undefined || scanner.consumeToken(predictedField.keyToken)))
      return predictedField;
    const field = this.getChild(parent, position === undefined ? scanner.readKey() : String(position));
    if (previous) previous.nextSibling = field;
    else parent.firstChild = field;
    return field;
  }

  readLeaf(scanner: JsonScanner, field: JsonField, code: number): void {
    if (field.length >= 0) scanner.skipValue(code);
    else this.inferLength(scanner, field, code);
  }

  private inferLength(scanner: JsonScanner, field: JsonField, code: number): void {
    if (!field.isLeaf) this.leaves.push(field);
    field.isLeaf = true;
    if (code === OPEN_BRACKET) {
      let [length, isNumeric] = [0, field.isFlattened];
      scanner.visitMembers(() => {
        isNumeric &&= !/["tf[{]/.test(String.fromCharCode(scanner.peekCode()));
        scanner.skipValue();
        length++;
      });
      if (length > 0) field.length = isNumeric ? length : 0;
    } else {
      scanner.skipValue();
      if (!/n/i.test(String.fromCharCode(code))) field.length = 0;
    }
    this.addColumns(Math.max(0, field.length - 1));
  }

  /** Assigns the column indices, in order of first appearance. Call after the last record. */
  finalizeColumns(): StoredColumn[] {
    const columns: StoredColumn[] = [];
    for (const field of this.leaves) {
      const { name, depth, length } = field;
      if (length < 0 && field.children) continue;
      field.firstColumn = columns.length;
      for (let k = 0; k < Math.max(1, length); k++)
        columns.push({ name: length > 0 ? `${name}[${k}]` : name, type: 'untyped', depth });
    }
    return columns;
  }

  private getChild(parent: JsonField, key: string): JsonField {
    parent.children ??= new Map();
    let child = parent.children.get(key);
    if (!child) {
      this.addColumns(1);
      child = new JsonField(key, parent, this.unflattenedNames);
      parent.children.set(key, child);
    }
    return child;
  }

  private addColumns(count: number): void {
    this.columnCount += count;
    if (this.columnCount > MAX_COLUMN_COUNT)
      throw createError('tooManyFileColumns', { file: this.fileName, limit: MAX_COLUMN_COUNT });
  }
}
