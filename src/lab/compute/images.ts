/** The lab's image dataset: the built-in glyphs, or images supplied by the host page. */
import { findMaxMagnitude } from '../../charts/index.ts';
import { formatValue } from '../../i18n/format.ts';
import type { MatrixLike } from '../../index.ts';
import type { LessonData } from '../../lesson/index.ts';
import { createZeroMatrix } from '../../linalg/matrix.ts';
import { RowSource } from '../../linalg/row-source.ts';
import { Random } from '../../runtime/random.ts';
import { createIntegerValidator, objectValidator, validateOptions } from '../../utils/validation.ts';
import { createError } from '../errors.ts';

export interface HostImages {
  /** One row of grayscale values per image, on any scale. */
  images: MatrixLike;
  /** One class label per image. */
  labels: ArrayLike<number | string>;
  /** Image width in pixels. Optional for square images. */
  width?: number;
}

export interface ImageSize {
  width: number;
  height: number;
}

export interface ImageDataset {
  data: LessonData;
  classCount: number;
  size: ImageSize;
}

export const glyphImages: ImageDataset = { data: 'glyphs', classCount: 10, size: { width: 8, height: 8 } };

const CALLER = 'sphering-lab: data';
const MIN_IMAGE_COUNT = 12;
const MAX_PIXEL_COUNT = 64 * 64;
/** The combined size of one seed's training and test sets. */
const MAX_IMAGE_COUNT = 1200;

function encodeLabels(labels: HostImages['labels'], rowIndices: number[]): { y: number[]; classCount: number } {
  const rowLabels = rowIndices.map((row) => {
    const label = labels[row];
    if (typeof label === 'string' || Number.isFinite(label)) return String(label);
    throw createError('invalidImageLabel', { caller: CALLER, row, actual: formatValue(label) });
  });
  const classes = [...new Set(rowLabels)].sort(new Intl.Collator('en', { numeric: true }).compare);
  if (classes.length < 2) throw createError('tooFewImageClasses', { caller: CALLER });
  return { y: rowLabels.map((name) => classes.indexOf(name)), classCount: classes.length };
}

// These loops run on the main thread. V8 optimizes a function that is called for each image sooner than one long loop.
function findNonFiniteIndex(values: Float64Array): number {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}

function divideInPlace(values: Float64Array, divisor: number): void {
  for (let i = 0; i < values.length; i++) values[i] /= divisor;
}

/** Validates and copies `hostImages`, and scales the values to [-1, 1], which the lesson's hyperparameters assume. */
export function readImages(hostImages: HostImages): ImageDataset {
  validateOptions(
    CALLER,
    hostImages,
    { images: objectValidator, labels: objectValidator, width: createIntegerValidator(1) },
    ['images', 'labels'],
  );
  const source = new RowSource(hostImages.images, CALLER, 'images');
  const { cols } = source;
  const { labels, width = Math.sqrt(cols) } = hostImages;
  if (source.rows < MIN_IMAGE_COUNT || cols < 2 || cols > MAX_PIXEL_COUNT) {
    throw createError('invalidImageShape', {
      caller: CALLER,
      rows: source.rows,
      cols,
      minRows: MIN_IMAGE_COUNT,
      maxCols: MAX_PIXEL_COUNT,
    });
  }
  if (labels.length !== source.rows) {
    throw createError('imageLabelCountMismatch', {
      caller: CALLER,
      imageCount: source.rows,
      labelCount: labels.length,
    });
  }
  if (!Number.isInteger(width) || cols % width !== 0) {
    throw createError('invalidImageWidth', { caller: CALLER, pixelCount: cols, width: hostImages.width });
  }

  const allRowIndices = Array.from({ length: source.rows }, (_, row) => row);
  const rowIndices =
    allRowIndices.length > MAX_IMAGE_COUNT
      ? new Random(0).shuffle(allRowIndices).slice(0, MAX_IMAGE_COUNT)
      : allRowIndices;
  const x = createZeroMatrix(rowIndices.length, cols);
  const images = rowIndices.map((row, i) => {
    const image = x.data.subarray(i * cols, (i + 1) * cols);
    source.copyRows(row, 1, image);
    const column = findNonFiniteIndex(image);
    if (column >= 0) throw source.createNonFiniteError(image[column], row * cols + column);
    return image;
  });
  if (x.data.every((value, i) => value === x.data[i % cols])) {
    throw createError('identicalImages', { caller: CALLER });
  }
  const maxMagnitude = Math.max(...images.map(findMaxMagnitude));
  for (const image of images) divideInPlace(image, maxMagnitude);
  const { y, classCount } = encodeLabels(labels, rowIndices);
  return { data: { x, y }, classCount, size: { width, height: cols / width } };
}
