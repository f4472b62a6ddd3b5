/** Inspects a zip archive before it is parsed. hucre limits the size of each part and verifies its checksum. */
import { strFromU8, type UnzipFileInfo, unzipSync } from 'fflate';
import { createError } from '../errors.ts';
import { MAX_DOCUMENT_BYTES } from '../limits.ts';

const WORKBOOK_PART_PATTERN = /(?:^|\/)workbook[^/]*\.xml$/i;
const STYLES_PART_PATTERN = /(?:^|\/)styles[^/]*\.xml$/i;
/** An empty deflate stream is shorter than this. */
const MAX_EMPTY_STREAM_BYTES = 16;

export interface WorkbookMetadata {
  stylesXml: string;
  /** Whether the writer asks for all formulas to be recalculated when the workbook is opened. */
  requiresRecalculation: boolean;
}

/** Throws unless `zip` is a workbook within the size limit. Any error but a `SpheringError` indicates corruption. */
export function inspectArchive(zip: Uint8Array, fileName: string): WorkbookMetadata {
  const entries: UnzipFileInfo[] = [];
  unzipSync(zip, { filter: (entry) => entries.push(entry) < 0 });
  if (!entries.some(({ name }) => WORKBOOK_PART_PATTERN.test(name)))
    throw createError('notATable', { file: fileName, format: 'zip' });
  // hucre stops inflating a part at its declared size, unless that is 0.
  if (entries.some(({ size, originalSize }) => originalSize === 0 && size > MAX_EMPTY_STREAM_BYTES))
    throw new RangeError('A part with data declares a size of 0.');
  if (entries.reduce((sum, { originalSize }) => sum + originalSize, 0) > MAX_DOCUMENT_BYTES)
    throw createError('fileTooLarge', { file: fileName, limit: MAX_DOCUMENT_BYTES });
  const readParts = (namePattern: RegExp): string =>
    Object.values(unzipSync(zip, { filter: ({ name }) => namePattern.test(name) }))
      .map((bytes) => strFromU8(bytes))
      .join('');
  return {
    stylesXml: readParts(STYLES_PART_PATTERN),
    requiresRecalculation: /fullCalcOnLoad=["'](?:1|true)/.test(readParts(WORKBOOK_PART_PATTERN)),
  };
}
