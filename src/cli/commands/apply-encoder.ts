/** Selects the output encoder of `sphering apply`, and validates the flags that affect it. */
import { getImageShape } from '../../io/image-shape.ts';
import type { Column, Table } from '../../io/index.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { OutlierScores, Preprocessor } from '../../preprocessing/index.ts';
import { createError } from '../errors.ts';
import type { OutputFormat } from '../flags.ts';
import { createCsvEncoder, createNpyEncoder, getOutputColumns, type OutputEncoder } from './apply-output.ts';
import type { ApplyFlags } from './command-flags.ts';

const SCORE_COLUMN_NAMES = ['mahalanobis', 'reconstruction_error'];

/** Returns a copy of `x` with the columns `SCORE_COLUMN_NAMES` appended. */
export function appendOutlierScores(x: Matrix, { mahalanobis, reconstructionError }: OutlierScores): Matrix {
  const cols = x.cols + SCORE_COLUMN_NAMES.length;
  const data = new Float64Array(x.rows * cols);
  for (let i = 0; i < x.rows; i++) {
    data.set(x.data.subarray(i * x.cols, (i + 1) * x.cols), i * cols);
    data[i * cols + x.cols] = mahalanobis[i];
    data[i * cols + x.cols + 1] = reconstructionError[i];
  }
  return { rows: x.rows, cols, data };
}

export function validateApplyFlags(format: OutputFormat, { keepShape, outlierScores, inverse }: ApplyFlags): void {
  const conflictingFlag =
    (inverse && '--inverse') || (keepShape && '--keep-shape') || (format === 'png' && '--format png');
  if (outlierScores && conflictingFlag)
    throw createError('conflictingFlags', { flags: ['--outlier-scores', conflictingFlag] });
  if (keepShape && format !== 'npy' && format !== 'png') throw createError('keepShapeNeedsNpy', {});
}

export async function createEncoder(
  table: Table,
  model: Preprocessor,
  sourceColumns: readonly Column[],
  format: OutputFormat,
  flags: ApplyFlags,
): Promise<OutputEncoder> {
  const { inverse, keepShape, outlierScores, missing } = flags;
  const { name: file, shape, columns } = table;
  const outputWidth = inverse ? model.inputWidth : model.outputWidth;
  const assertSameWidth = (): void => {
    if (outputWidth !== columns.length)
      throw createError('outputShapeMismatch', { file, inputWidth: columns.length, outputWidth });
  };
  if (format === 'png') {
    const imageShape = getImageShape(table);
    if (!imageShape) throw createError('previewNeedsImages', { file });
    assertSameWidth();
    return (await import('./apply-preview.ts')).createPreviewEncoder(imageShape);
  }
  if (format === 'npy') {
    if (keepShape) assertSameWidth();
    const rowShape = keepShape ? shape?.slice(1) : undefined;
    return createNpyEncoder(table, sourceColumns, missing === 'drop' ? undefined : table.rows, flags, rowShape);
  }
  const outputColumns = getOutputColumns(model, sourceColumns, inverse);
  for (const name of outlierScores ? SCORE_COLUMN_NAMES : []) {
    if (outputColumns.some((column) => column.name === name))
      throw createError('outputColumnConflict', { file, column: name });
    outputColumns.push({ name });
  }
  return createCsvEncoder(table, sourceColumns, outputColumns, format === 'tsv' ? '\t' : ',', flags);
}
