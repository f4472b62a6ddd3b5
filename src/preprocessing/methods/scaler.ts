/** Builds the stage of the methods that shift and scale each column. */
import type { AffineStage } from '../pipeline/stages/affine.ts';
import type { ColumnStatistics } from '../statistics/column-statistics.ts';
import { hypot, norm } from '../vectors.ts';
import type { CommonOptions, FittedParameters } from './method.ts';

export function createScalerStage(
  { unitRms }: CommonOptions,
  statistics: ColumnStatistics,
  scaling: Pick<AffineStage, 'mean' | 'scale' | 'usesDivision'>,
): FittedParameters<AffineStage> {
  if (!unitRms) return { kind: 'affine', ...scaling };
  const { mean, scale } = scaling;
  const columnRms = statistics.std.map((std, j) => hypot(std, statistics.mean[j] - mean[j]) / (scale?.[j] ?? 1));
  return { kind: 'affine', ...scaling, rms: norm(columnRms) / Math.sqrt(columnRms.length) || 1 };
}
