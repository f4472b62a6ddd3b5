/** The JSON envelope of everything that the package saves: versioned, bit-exact and checksummed. */
import { formatValue } from '../i18n/format.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createError, createTooLargeError } from './errors.ts';
import { SpheringError } from './sphering-error.ts';
import { createValidator, type Validator } from './validation.ts';

/** What `toJSON` returns: plain data, ready for `JSON.stringify`. docs/saved-formats.md describes the fields. */
export interface Saved {
  format: string;
  version: number;
  checksum: number;
  [field: string]: unknown;
}

export interface SavedFormat {
  /** The name of the saved class, such as `Preprocessor`. */
  kind: string;
  /** The version that is written. It and all earlier ones are read. */
  version: number;
  /** The fix to suggest when an object is too large to save. */
  tooLargeHint?: LocalizedText;
}

/** The JSON text must fit in one string, and V8's maximum string length is 536,870,888. */
const MAX_JSON_LENGTH = 536e6;

/**
 * Wraps `body`, a tree of objects, arrays, strings, booleans, finite numbers, float arrays and other saved objects.
 * Only float arrays preserve −0, NaN and Infinity, and all of them load as Float64Arrays. Undefined fields are omitted.
 */
export function serialize(format: SavedFormat, body: object): Saved {
  const { kind, version } = format;
  assertJsonLength(format, estimateJsonLength(body));
  const fields = encodeArrays(body) as object;
  return { format: `sphering.${kind}`, version, checksum: computeHash(fields), ...fields };
}

/** Throws TOO_LARGE if a saved object of `length` characters cannot be stored in one string. */
export function assertJsonLength({ kind, tooLargeHint }: SavedFormat, length: number): void {
  if (length > MAX_JSON_LENGTH) {
    throw createTooLargeError([`Saving this ${kind}`, `保存这个 ${kind} `], length, MAX_JSON_LENGTH, tooLargeHint);
  }
}

/**
 * Returns the body that `serialize` wrapped, from the saved object or its JSON text. The checksum detects accidental
 * corruption only, so the caller must still check the fields with `validateSavedFields`.
 */
export function deserialize<Body>(expected: SavedFormat, json: unknown): Body {
  const isNotJson =
    typeof json === 'string' ? !json.trimStart().startsWith('{') : ArrayBuffer.isView(json) || json instanceof Promise;
  if (isNotJson) {
    throw createError('savedDataNotJson', { caller: `${expected.kind}.fromJSON`, actual: formatValue(json) });
  }
  try {
    const { format, version, checksum, ...fields } =
      (typeof json === 'string' ? JSON.parse(json.trimStart()) : json) ?? {};
    validateHeader(expected, format, version);
    if (checksum !== computeHash(fields)) {
      throw createCorruptDataError(expected, ['the checksum does not match the contents', '校验和与内容不符']);
    }
    return decodeArrays(fields) as Body;
  } catch (cause) {
    if (cause instanceof SpheringError) throw cause;
    const { message } = cause as Error;
    throw createCorruptDataError(expected, [message, `无法解析（${message}）`]);
  }
}

/** Throws `BAD_FILE` unless each of the `fields` named in `schema` passes its validator. */
export function validateSavedFields(format: SavedFormat, fields: unknown, schema: Record<string, Validator>): void {
  for (const [name, { isValid, expected }] of Object.entries(schema)) {
    if (!isValid((fields as Record<string, unknown>)?.[name])) {
      throw createCorruptDataError(format, [`${name} must be ${expected[0]}`, `${name} 必须是${expected[1]}`]);
    }
  }
}

/** Accepts a Float64Array of `length` entries that pass `entryValidator`, or are finite if there is none. */
export function createFiniteArrayValidator(length: number, entryValidator?: Validator): Validator {
  const entryDescription = entryValidator?.expected;
  return createValidator(
    [
      `${length} finite float64 values${entryDescription ? `, each ${entryDescription[0]}` : ''}`,
      `长度为 ${length} 的有限 float64 数组${entryDescription ? `，每一项都是${entryDescription[1]}` : ''}`,
    ],
    (value) =>
      value instanceof Float64Array &&
      value.length === length &&
      value.every(entryValidator?.isValid ?? Number.isFinite),
  );
}

export function createOptionalValidator({ expected, isValid }: Validator): Validator {
  return createValidator(expected, (value) => value === undefined || isValid(value));
}

export function createCorruptDataError({ kind }: SavedFormat, reason: LocalizedText): SpheringError {
  return createError('savedDataCorrupt', { caller: `${kind}.fromJSON`, reason });
}

function validateHeader(expected: SavedFormat, format: unknown, version: number): void {
  const { kind, version: maxVersion } = expected;
  const caller = `${kind}.fromJSON`;
  if (format !== `sphering.${kind}`) {
    throw createError('savedFormatMismatch', { caller, kind, actual: formatValue(format) });
  }
  if (!Number.isSafeInteger(version) || version < 1) {
    const actual = formatValue(version);
    throw createCorruptDataError(expected, [`the version is ${actual}`, `版本号为 ${actual}`]);
  }
  if (version > maxVersion) throw createError('savedVersionTooNew', { caller, version, maxVersion });
}

function mapChildren(value: unknown, convert: (child: unknown) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(convert);
  const definedEntries = Object.entries(value).filter(([, child]) => child !== undefined);
  return Object.fromEntries(definedEntries.map(([name, child]) => [name, convert(child)]));
}

function isFloatArray(value: unknown): value is Float64Array | Float32Array {
  return value instanceof Float64Array || value instanceof Float32Array;
}

/** Returns an upper bound on the length of the JSON text of `value`, without encoding its arrays. */
function estimateJsonLength(value: unknown): number {
  if (isFloatArray(value)) return Math.ceil((4 * value.byteLength) / 3) + 20;
  // A long string is the base64 of a nested object, and has nothing to escape.
  if (typeof value === 'string' && value.length > 1e6) return value.length + 2;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)?.length ?? 0;
  return Object.entries(value).reduce((sum, [name, child]) => sum + name.length + 4 + estimateJsonLength(child), 2);
}

function encodeArrays(value: unknown): unknown {
  if (!isFloatArray(value)) return mapChildren(value, encodeArrays);
  const base64 = new Uint8Array(value.buffer, value.byteOffset, value.byteLength).toBase64();
  return value instanceof Float64Array ? { float64: base64 } : { float32: base64 };
}

/** A nested saved object is returned unchanged, for its own `fromJSON`. */
function decodeArrays(value: unknown): unknown {
  const { float64, float32, format, checksum } = Object(value);
  if (typeof float64 === 'string') return new Float64Array(Uint8Array.fromBase64(float64).buffer);
  if (typeof float32 === 'string') return new Float64Array(new Float32Array(Uint8Array.fromBase64(float32).buffer));
  return format !== undefined && checksum !== undefined ? value : mapChildren(value, decodeArrays);
}

/** 32-bit FNV-1a over keys and values in sorted key order, so reformatting or reordering the JSON preserves the hash. */
export function computeHash(value: unknown, seed = 0x811c9dc5): number {
  let hash = seed | 0;
  if (typeof value === 'object' && value !== null) {
    for (const name of Object.keys(value).sort()) {
      hash = computeHash((value as Record<string, unknown>)[name], computeHash(name, hash));
    }
  } else {
    const text = String(value);
    for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  }
  return hash >>> 0;
}
