/** Builds network inputs from the lab's images and settings. */

import { gatherMatrix } from '../../data/data-frame.ts';
import { skew } from '../../datasets/index.ts';
import type { Matrix, Step } from '../../index.ts';
import { type LessonSplit, lessonProtocol, lessonSplit, lessonStep } from '../../lesson/index.ts';
import type { Settings } from '../settings.ts';
import type { ImageDataset } from './images.ts';

export type PixelMethod = Settings['method'];

export function createSkewedSplit({ data }: ImageDataset, seed: number, factor: number): LessonSplit {
  const { train, test } = lessonSplit(data, seed);
  const options = { ...lessonProtocol.skew, factor };
  return { train: { ...train, x: skew(train.x, options) }, test: { ...test, x: skew(test.x, options) } };
}

/** Returns the preprocessing step that the lesson uses for `method`. */
export function createLessonStep(method: PixelMethod, whitening: Pick<Settings, 'epsilon' | 'components'>): Step {
  if (method === 'pca') return { method, components: whitening.components };
  if (method === 'pca-whiten') return lessonStep('pca', whitening);
  return method === 'zca' ? lessonStep('zca', whitening) : method;
}

export function selectRows(x: Matrix, rowIndices: readonly number[]): Matrix {
  return gatherMatrix(x, Int32Array.from(rowIndices));
}

/** Selects `sampleCount` images round-robin over the classes, in row order within each class. */
export function selectSampleImages({ x, y }: LessonSplit['train'], sampleCount: number): Matrix {
  const classCounts: number[] = [];
  const rankedRows = Array.from(y, (label, row) => {
    classCounts[label] = (classCounts[label] ?? 0) + 1;
    return { row, label, rankInClass: classCounts[label] };
  });
  rankedRows.sort((a, b) => a.rankInClass - b.rankInClass || a.label - b.label);
  return selectRows(
    x,
    rankedRows.slice(0, sampleCount).map(({ row }) => row),
  );
}
