import { createZeroMatrix, type Matrix, type MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import { Random, seedValidator } from '../runtime/random.ts';
import {
  createIntegerValidator,
  createNumberValidator,
  createValidator,
  type OptionSchema,
  objectValidator,
  validateOption,
  validateOptions,
} from '../utils/validation.ts';
import { copyFiniteMatrix } from './labeled-data.ts';

export interface AugmentOptions {
  /** Pixels per image row. Default: the side of a square image. */
  width?: number;
  /** Interleaved values per pixel. Default: 1. */
  channels?: number;
  /** Maximum translation along each axis, in pixels. Default: 1. */
  shift?: number;
  /** Number of pixels inverted in each copy. Default: 1. */
  noise?: number;
  /** Number of output rows for each input row. Default: 1. */
  copies?: number;
  /** Random seed. Default: 1. */
  seed?: number;
}

const AUGMENT_OPTION_SCHEMA: OptionSchema<AugmentOptions> = {
  width: createIntegerValidator(1),
  channels: createIntegerValidator(1),
  shift: createIntegerValidator(0),
  noise: createIntegerValidator(0),
  copies: createIntegerValidator(1),
  seed: seedValidator,
};

/** One label per image: an array or typed array, or a matrix with one row per image. */
export type ImageLabels = ArrayLike<unknown> | Matrix;

interface Augmentation extends Required<Pick<AugmentOptions, 'width' | 'channels' | 'shift' | 'noise'>> {
  /** A shift uncovers pixels of the value `min`, and noise maps v to `min` + `max` − v. */
  min: number;
  max: number;
}

/** Returns `rowCount` rows. Row i is a randomly shifted and noised copy of row `getSourceRow(i)` of `images`. */
export function generateAugmentedRows(
  caller: string,
  images: Matrix,
  rowCount: number,
  getSourceRow: (i: number) => number,
  { width, channels, shift, noise, min, max }: Augmentation,
  random: Random,
): Matrix {
  const { cols, data } = images;
  const [pixelCount, rowLength] = [cols / channels, width * channels];
  const height = pixelCount / width;
  const noiseValidator = createNumberValidator(
    [`at most ${pixelCount}, the number of pixels per image`, `不超过 ${pixelCount}（每张图像的像素数）的数`],
    (count) => count <= pixelCount,
  );
  validateOption(caller, 'noise', noise, noiseValidator);
  const x = createZeroMatrix(rowCount, cols);
  const output = min === 0 ? x.data : x.data.fill(min);
  // Separate streams keep the shifts for a given seed independent of `noise`.
  const [shiftRandom, noiseRandom] = [random.deriveStream('shift'), random.deriveStream('noise')];
  const pixelOrder = Array.from({ length: pixelCount }, (_, pixelIndex) => pixelIndex);

  for (let i = 0; i < x.rows; i++) {
    const rowShift = shiftRandom.nextInteger(2 * shift + 1) - shift;
    const valueShift = (shiftRandom.nextInteger(2 * shift + 1) - shift) * channels;
    const sourceOffset = (getSourceRow(i) - i) * cols - rowShift * rowLength - valueShift;
    for (let row = Math.max(0, rowShift); row < Math.min(height, height + rowShift); row++) {
      const rowStart = i * cols + row * rowLength;
      const rowEnd = rowStart + rowLength + Math.min(0, valueShift);
      for (let j = rowStart + Math.max(0, valueShift); j < rowEnd; j++) output[j] = data[j + sourceOffset];
    }
    // A partial Fisher–Yates shuffle samples the pixels without replacement.
    for (let k = 0; k < noise; k++) {
      const swapIndex = k + noiseRandom.nextInteger(pixelCount - k);
      [pixelOrder[k], pixelOrder[swapIndex]] = [pixelOrder[swapIndex], pixelOrder[k]];
      const pixelStart = i * cols + pixelOrder[k] * channels;
      for (let j = pixelStart; j < pixelStart + channels; j++) output[j] = max - (output[j] - min);
    }
  }
  return x;
}

function selectLabels(y: ImageLabels, sourceRows: Int32Array): ImageLabels {
  if ('rows' in y) {
    const selected = createZeroMatrix(sourceRows.length, y.cols);
    const source = new RowSource(y, 'augmentImages', 'y');
    for (const [i, row] of sourceRows.entries()) source.copyRows(row, 1, selected.data.subarray(i * y.cols));
    return selected;
  }
  const labels = Array.from(sourceRows, (row) => y[row]);
  return ArrayBuffer.isView(y) ? (y.constructor as ArrayConstructor).from(labels) : labels;
}

function findValueRange(values: Float64Array): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  return { min, max };
}

/** Returns `copies` consecutive, randomly shifted and noised copies of each row of `x`, with their labels. */
export function augmentImages<Labels extends ImageLabels | undefined = undefined>(
  data: { x: MatrixLike; y?: Labels },
  options: AugmentOptions = {},
): { x: Matrix; y: Labels } {
  const caller = 'augmentImages';
  validateOption(caller, 'data', data, objectValidator);
  validateOptions(caller, options, AUGMENT_OPTION_SCHEMA);
  const source = new RowSource(data.x, caller, 'x');
  const { rows, cols } = source;
  const { channels = 1, width = Math.sqrt(cols / channels), shift = 1, noise = 1, copies = 1, seed = 1 } = options;
  if (!Number.isInteger(width) || cols % (width * channels) !== 0) {
    const layout = `${options.width === undefined ? '' : `width: ${width}, `}channels: ${channels}`;
    throw source.createShapeError([
      `has ${cols} columns, which is not height × width × channels (${layout}). Set width and channels.`,
      `有 ${cols} 列，不等于高度 × 宽度 × 通道数（${layout}）。请设置 width 和 channels。`,
    ]);
  }
  const { y } = data;
  const labelsValidator = createValidator(
    [`${rows} labels, one for each row of x`, `与 x 的各行一一对应的 ${rows} 个标签`],
    () => y === undefined || (objectValidator.isValid(y) && ('rows' in y ? y.rows : y.length) === rows),
  );
  validateOption(caller, 'y', y, labelsValidator);
  const images = copyFiniteMatrix(source);
  const getSourceRow = (i: number): number => Math.floor(i / copies);
  const augmentation = { width, channels, shift, noise, ...findValueRange(images.data) };
  const random = new Random(seed).deriveStream(caller);
  const x = generateAugmentedRows(caller, images, rows * copies, getSourceRow, augmentation, random);
  return {
    x,
    y: (y &&
      selectLabels(
        y,
        new Int32Array(x.rows).map((_, i) => getSourceRow(i)),
      )) as Labels,
  };
}
