/** The NPY format, versions 1 to 3: a signature, a version, the header length, and a header in Python dict syntax. */
import { type MatrixLike, matrix } from '../../linalg/matrix.ts';
import { createEnumValidator, validateOption } from '../../utils/validation.ts';
import type { FileInput } from '../bytes/file-input.ts';
import { createError } from '../errors.ts';
import type { ArrayHeader } from './array-payload.ts';
import { parseElementType } from './element-type.ts';

export const NPY_SIGNATURE = '\x93NUMPY';

const MAX_HEADER_BYTES = 2 ** 16;
/** Maximum combined size of the signature, version and header length fields. */
const MAX_PREFIX_BYTES = 12;
/** The format requires a header size that is a multiple of this. */
const HEADER_ALIGNMENT = 64;
/** Enough for all of a header except the lengths of the trailing axes. */
const HEADER_BASE_BYTES = 88;

function createCorruptNpyError({ name: fileName }: FileInput): Error {
  return createError('damagedFile', { file: fileName, format: 'NPY' });
}

export async function readNpyHeader(input: FileInput): Promise<ArrayHeader> {
  const prefix = await input.peekBytes(MAX_PREFIX_BYTES);
  const version = prefix[6];
  if (prefix.length < MAX_PREFIX_BYTES || version < 1 || version > 3) throw createCorruptNpyError(input);
  const view = new DataView(prefix.buffer);
  const [headerStart, headerLength] = version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const bytes = await input.peekBytes(headerStart + Math.min(headerLength, MAX_HEADER_BYTES));
  if (bytes.length < headerStart + headerLength) throw createCorruptNpyError(input);
  return {
    format: 'npy',
    dataOffset: bytes.length,
    ...parseHeader(new TextDecoder().decode(bytes.subarray(headerStart)), input),
  };
}

function parseHeader(text: string, input: FileInput): Pick<ArrayHeader, 'shape' | 'elementType' | 'fortranOrder'> {
  const matchHeaderField = (name: string, valuePattern: string): string | undefined =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${valuePattern}`).exec(text)?.[1];
  if (matchHeaderField('descr', '(\\[)')) throw createError('arrayType', { file: input.name, type: '[' });

  const type = matchHeaderField('descr', `['"]([<>|=]\\w+)[\\w[\\]]*['"]`);
  const fortranOrderText = matchHeaderField('fortran_order', '(True|False)');
  const axes = matchHeaderField('shape', '\\(([^()]*)\\)')?.split(',');
  if (axes?.at(-1)?.trim() === '') axes.pop();
  // Python 2 appends an L to long integers.
  if (!type || !fortranOrderText || !axes?.every((axis) => /^\d+L?$/.test(axis.trim())))
    throw createCorruptNpyError(input);
  const elementType = parseElementType(type.slice(1), type[0] === '>');
  if (!elementType) throw createError('arrayType', { file: input.name, type });
  return {
    shape: axes.map((axis) => Number.parseInt(axis, 10)),
    elementType,
    fortranOrder: fortranOrderText === 'True',
  };
}

const OUTPUT_ARRAY_TYPES = { float64: Float64Array, float32: Float32Array };
export type NpyType = keyof typeof OUTPUT_ARRAY_TYPES;

/** Returns an NPY header. Append `rows` × `cols` row-major elements to complete the file. */
export function npyHeader(rows: number, cols: number, type: NpyType = 'float64'): Uint8Array<ArrayBuffer> {
  validateOption('npyHeader', 'type', type, createEnumValidator(Object.keys(OUTPUT_ARRAY_TYPES)));
  return createNpyHeader(rows, [cols], type);
}

/** The header's size does not depend on `rowCount`, so it can be overwritten once the count is known. */
export function createNpyHeader(rowCount: number, rowShape: readonly number[], type: NpyType): Uint8Array<ArrayBuffer> {
  const trailingAxes = rowShape.join(', ');
  const byteCount = HEADER_ALIGNMENT * Math.ceil((HEADER_BASE_BYTES + trailingAxes.length) / HEADER_ALIGNMENT);
  const prefix = `${NPY_SIGNATURE}\x01\0${String.fromCharCode((byteCount - 10) & 0xff, (byteCount - 10) >> 8)}`;
  const descr = `<f${OUTPUT_ARRAY_TYPES[type].BYTES_PER_ELEMENT}`;
  const text = `${prefix}{'descr': '${descr}', 'fortran_order': False, 'shape': (${rowCount}, ${trailingAxes}), }`;
  return Uint8Array.from(`${text.padEnd(byteCount - 1)}\n`, (character) => character.charCodeAt(0));
}

/** Encodes `x` as an NPY file. */
export function toNpy(x: MatrixLike, type: NpyType = 'float64'): Uint8Array<ArrayBuffer> {
  const { rows, cols, data } = matrix(x);
  const header = npyHeader(rows, cols, type);
  const fileBytes = new Uint8Array(header.length + data.length * OUTPUT_ARRAY_TYPES[type].BYTES_PER_ELEMENT);
  fileBytes.set(header);
  const elements = new OUTPUT_ARRAY_TYPES[type](fileBytes.buffer, header.length);
  elements.set(data);
  const overflowingValue =
    type === 'float32' ? data.find((v, i) => Number.isFinite(v) && !Number.isFinite(elements[i])) : undefined;
  if (overflowingValue) throw createError('npyFloat32Overflow', { caller: 'toNpy', value: overflowingValue });
  return fileBytes;
}
