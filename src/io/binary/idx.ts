/** The IDX (MNIST) format: two zero bytes, a type code, the axis count, then each axis length. All values are big-endian. */
import type { FileInput } from '../bytes/file-input.ts';
import { createError } from '../errors.ts';
import type { ArrayHeader } from './array-payload.ts';
import { parseElementType } from './element-type.ts';

export const IDX_SIGNATURE = '\0\0';

const NUMPY_TYPE_CODES: Record<number, string> = { 8: 'u1', 9: 'i1', 11: 'i2', 12: 'i4', 13: 'f4', 14: 'f8' };

export async function readIdxHeader(input: FileInput): Promise<ArrayHeader> {
  const [, , idxTypeCode, axisCount = 0] = await input.peekBytes(4);
  const offset = 4 + 4 * axisCount;
  const bytes = await input.peekBytes(offset);
  const elementType = parseElementType(NUMPY_TYPE_CODES[idxTypeCode], true);
  if (!elementType) throw createError('notATable', { file: input.name, format: 'other' });
  if (bytes.length < offset) throw createError('damagedFile', { file: input.name, format: 'IDX' });
  const view = new DataView(bytes.buffer);
  const shape = Array.from({ length: axisCount }, (_, axis) => view.getUint32(4 + 4 * axis));
  return { format: 'idx', dataOffset: offset, shape, elementType, fortranOrder: false };
}
