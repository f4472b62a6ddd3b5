/** Converts the physical values of a leaf column according to its logical type. */
import type { DecodedArray, SchemaElement } from 'hyparquet';
import { DEFAULT_PARSERS, decimalScale, parseFloat16 } from 'hyparquet/src/convert.js';
import { formatTimestamp } from '../cell-formatting.ts';
import { type ColumnChunk, NULL_INDEX, type NumberValues, type StorageType } from '../columnar/column-source.ts';
import { POWERS_OF_TEN } from '../decimal-conversion.ts';
import type { DecodedLeaf } from './pages.ts';

export interface LeafType {
  storageType: StorageType;
  convertLeaf(leaf: DecodedLeaf): ColumnChunk;
}

/** The number of fractional digits of a second in each unit. */
const TIME_UNIT_SCALES: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const SECONDS_PER_DAY = 86_400;
const JULIAN_DAY_AT_UNIX_EPOCH = 2_440_588n;
/** The range of `Date`. DuckDB and PostgreSQL store infinite timestamps beyond it. */
const MAX_TIMESTAMP = 8.64e15;
const UTF8_DECODER = new TextDecoder('utf-8', { ignoreBOM: true });

/** `durationScale` is the number of fractional digits of a second, if Arrow declares the column as a duration. */
export function getLeafType(element: SchemaElement, durationScale?: number): LeafType {
  const { type, logical_type: logicalType, converted_type: convertedType = '' } = element;
  const [convertedName, convertedUnit] = convertedType.split('_');
  const annotation = logicalType?.type ?? convertedName;
  const timeScale = TIME_UNIT_SCALES[logicalType && 'unit' in logicalType ? logicalType.unit : convertedUnit];
  const defineNumbers = (storageType: StorageType, convert: (values: DecodedArray) => NumberValues): LeafType => ({
    storageType,
    convertLeaf: ({ values, indices }) => ({ numbers: { indices, ...convert(values) } }),
  });
  const defineSeconds = (storageType: StorageType, scale: number): LeafType =>
    defineNumbers(storageType, (values) => ({
      ...convertDecimals(values, scale),
      getStoredCounts: () => convertToDoubles(values),
    }));

  if (type === 'BOOLEAN') return { storageType: 'string', convertLeaf: convertBooleans };
  if (type === 'INT96') return defineNumbers('timestamp', (values) => convertInt96Timestamps(values as bigint[]));
  if (annotation === 'TIMESTAMP') return defineNumbers('timestamp', (values) => convertTimestamps(values, timeScale));
  if (annotation === 'DATE') return defineNumbers('timestamp', convertDates);
  if (annotation === 'TIME') return defineSeconds('time', timeScale);
  if (durationScale !== undefined && type === 'INT64') return defineSeconds('duration', durationScale);
  if (convertedType === 'INTERVAL') return { storageType: 'duration', convertLeaf: convertIntervals };
  if (annotation === 'DECIMAL')
    return defineNumbers('number', (values) => convertDecimals(values, decimalScale(element)));
  if (annotation === 'FLOAT16')
    return defineNumbers('number', (values) => ({
      values: Float64Array.from(values as Uint8Array[], parseFloat16 as never),
    }));
  if (type === 'BYTE_ARRAY' || type === 'FIXED_LEN_BYTE_ARRAY') {
    const decode = annotation === 'UUID' ? DEFAULT_PARSERS.uuidFromBytes : decodeBytes;
    return {
      storageType: 'string',
      convertLeaf: ({ values, indices }) => ({ strings: { indices, values: (values as Uint8Array[]).map(decode) } }),
    };
  }
  const isUnsigned = logicalType?.type === 'INTEGER' ? !logicalType.isSigned : convertedName === 'UINT';
  return defineNumbers('number', (storedValues) => {
    const values = isUnsigned ? reinterpretAsUnsigned(storedValues) : storedValues;
    return type === 'INT64' ? convertDecimals(values, 0) : { values: convertToDoubles(values) };
  });
}

/** Binary data that is not UTF-8 becomes hexadecimal, so that distinct values remain distinct. */
function decodeBytes(bytes: Uint8Array): string {
  const text = UTF8_DECODER.decode(bytes);
  const isBinary = text.includes('\ufffd') && String(new TextEncoder().encode(text)) !== String(bytes);
  return isBinary ? `0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}` : text;
}

function convertBooleans({ values, indices }: DecodedLeaf): ColumnChunk {
  const booleanIndices = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++)
    booleanIndices[i] = indices[i] === NULL_INDEX ? NULL_INDEX : values[indices[i]] ? 1 : 0;
  return { strings: { indices: booleanIndices, values: ['false', 'true'] } };
}

function reinterpretAsUnsigned(values: DecodedArray): DecodedArray {
  if (Array.isArray(values)) return values;
  const UnsignedArray = values instanceof BigInt64Array ? BigUint64Array : Uint32Array;
  return new UnsignedArray(values.buffer as ArrayBuffer, values.byteOffset, values.length);
}

/** Returns the low and high halves of each value, which avoids allocating a BigInt. */
function getInt32Halves({ buffer, byteOffset, length }: BigInt64Array): Int32Array {
  return new Int32Array(buffer, byteOffset, 2 * length);
}

/** `value` is an integer, or its big-endian two's complement. */
function toBigInt(value: number | bigint | Uint8Array): bigint {
  if (typeof value !== 'object') return BigInt(value);
  let integer = 0n;
  for (const byte of value) integer = (integer << 8n) | BigInt(byte);
  return BigInt.asIntN(8 * value.length, integer);
}

/** Rounds each physical value to the nearest double. Returns `values` itself if it is a `Float64Array`. */
function convertToDoubles(values: DecodedArray): Float64Array {
  if (values instanceof Float64Array) return values;
  if (Array.isArray(values) || values instanceof BigUint64Array)
    return Float64Array.from(values as bigint[], (value) => Number(toBigInt(value)));
  if (!(values instanceof BigInt64Array)) return new Float64Array(values);
  const halves = getInt32Halves(values);
  const doubles = new Float64Array(values.length);
  for (let k = 0; k < doubles.length; k++) doubles[k] = halves[2 * k + 1] * 2 ** 32 + (halves[2 * k] >>> 0);
  return doubles;
}

/** Returns each of the `integers` × 10^−scale, correctly rounded. */
function convertDecimals(integers: DecodedArray, scale: number): NumberValues {
  const formatValue = (index: number): string => {
    const integer = toBigInt(integers[index]);
    const digits = String(integer < 0n ? -integer : integer).padStart(scale + 1, '0');
    const fraction = digits.slice(digits.length - scale).replace(/0+$/, '');
    return `${integer < 0n ? '-' : ''}${digits.slice(0, digits.length - scale)}${fraction && '.'}${fraction}`;
  };
  const values = convertToDoubles(integers);
  for (let k = 0; scale > 0 && k < values.length; k++) {
    // A division rounds correctly only if both operands are exact.
    const isExact = scale < POWERS_OF_TEN.length && Number.isSafeInteger(values[k]);
    values[k] = isExact ? values[k] / POWERS_OF_TEN[scale] : Number(`${toBigInt(integers[k])}e-${scale}`);
  }
  return { values, formatValue };
}

function limitToDateRange(timestamp: number): number {
  return Math.abs(timestamp) <= MAX_TIMESTAMP ? timestamp : Number.NaN;
}

function convertDates(days: DecodedArray): NumberValues {
  const values = convertToDoubles(days).map((day) => limitToDateRange(day * 1000 * SECONDS_PER_DAY));
  return { values, formatValue: (index) => formatTimestamp(values[index]) };
}

/** Rounds `counts` of 10^−scale seconds down to milliseconds. The text keeps the remaining digits. */
function convertTimestamps(counts: DecodedArray, scale: number): NumberValues {
  const values = new Float64Array(counts.length);
  const halves = counts instanceof BigInt64Array ? getInt32Halves(counts) : getInt32Halves(BigInt64Array.from(counts));
  const divisor = POWERS_OF_TEN[scale - 3];
  for (let k = 0; k < values.length; k++) {
    // Long division in base 2³², so that every intermediate value is exact.
    const highQuotient = Math.floor(halves[2 * k + 1] / divisor);
    const remainder = (halves[2 * k + 1] - highQuotient * divisor) * 2 ** 32 + (halves[2 * k] >>> 0);
    values[k] = limitToDateRange(highQuotient * 2 ** 32 + Math.floor(remainder / divisor));
  }
  const formatValue = (index: number): string => {
    const remainder = counts[index] - BigInt(values[index]) * BigInt(divisor);
    return formatTimestamp(values[index], remainder ? String(remainder).padStart(scale - 3, '0') : '');
  };
  return { values, formatValue };
}

/** Spark and Impala store a Julian day in the high 32 bits, and nanoseconds since midnight in the low 64. */
function convertInt96Timestamps(timestamps: readonly bigint[]): NumberValues {
  const toMicroseconds = (timestamp: bigint): bigint =>
    ((timestamp >> 64n) - JULIAN_DAY_AT_UNIX_EPOCH) * BigInt(1e6 * SECONDS_PER_DAY) +
    BigInt.asUintN(64, timestamp) / 1000n;
  return convertTimestamps(BigInt64Array.from(timestamps, toMicroseconds), TIME_UNIT_SCALES.MICROS);
}

/** An interval has months, days and milliseconds. A month has no fixed length, so an interval with months is text. */
function convertIntervals({ values, indices }: DecodedLeaf): ColumnChunk {
  const parts = (values as Uint8Array[]).map((bytes) => new Uint32Array(bytes.slice().buffer));
  const selectIndices = (hasMonths: boolean): Int32Array =>
    indices.map((index) => (index !== NULL_INDEX && parts[index][0] > 0 === hasMonths ? index : NULL_INDEX));
  return {
    numbers: {
      indices: selectIndices(false),
      values: Float64Array.from(
        parts,
        ([, days, milliseconds]) => (1000 * SECONDS_PER_DAY * days + milliseconds) / 1000,
      ),
    },
    strings: {
      indices: selectIndices(true),
      values: parts.map(([months, days, milliseconds]) => `P${months}M${days}DT${milliseconds / 1000}S`),
    },
  };
}
