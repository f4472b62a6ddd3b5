import { createZeroMatrix, type Matrix } from '../../linalg/matrix.ts';
import { InputRows } from '../input/input-rows.ts';
import { createError } from '../transform-errors.ts';
import { createFilledArray } from '../vectors.ts';
import type { Operation } from './operations.ts';
import { Pipeline } from './pipeline.ts';
import { type AffineStage, getColumnDivisors } from './stages/affine.ts';
import { multiplyFactors } from './stages/basis.ts';
import { getStageName } from './stages/stage.ts';
import type { Transform } from './transform.ts';

/** z = (x − mean)·matrix + offset */
export interface Affine {
  mean: Float64Array;
  /** inputs×outputs */
  matrix: Matrix;
  offset: Float64Array;
}

/** `operations` must be the compiled forward operations of the transform. */
export function toAffine({ stages, inputWidth, reproducible }: Transform, operations: Operation[]): Affine {
  const nonAffineStage = stages.find(
    (stage) => stage.kind !== 'affine' && (stage.kind !== 'fill' || stage.flagged.length > 0),
  );
  if (nonAffineStage) throw createError('notAffine', { caller: 'toAffine', step: getStageName(nonAffineStage) });
  const applyOperations = (selectedOperations: Operation[], x: Matrix): Matrix => {
    const pipeline = new Pipeline(selectedOperations, x.cols, reproducible);
    const result = createZeroMatrix(x.rows, pipeline.outputWidth);
    pipeline.run(new InputRows(x, { caller: 'toAffine', name: 'matrix' }), result);
    return result;
  };
  const affineStages = stages.filter((stage) => stage.kind === 'affine');
  const mean = computeCenter(affineStages, inputWidth);
  const [leadingMatrix, remainingOperations] = extractLeadingMatrix(
    extractLinearParts(operations),
    inputWidth,
    reproducible,
  );
  const offset = applyOperations(operations, { rows: 1, cols: inputWidth, data: mean }).data;
  return { mean, matrix: applyOperations(remainingOperations, leadingMatrix), offset };
}

/** Returns the input that the stages map to 0 before their first product. Subtracting it avoids cancellation. */
function computeCenter([stage, ...laterStages]: AffineStage[], width: number): Float64Array {
  const center = !stage || stage.basis ? new Float64Array(width) : computeCenter(laterStages, width);
  if (!stage) return center;
  for (const [i, divisor] of getColumnDivisors(stage).entries()) {
    const j = stage.columns?.[i] ?? i;
    center[j] = center[j] * divisor + stage.mean[i];
  }
  return center;
}

function extractLinearParts(operations: Operation[]): Operation[] {
  return operations.flatMap((operation): Operation[] => {
    if (operation.kind === 'map') return [{ ...operation, shift: undefined }];
    if (operation.kind === 'subset') return [{ ...operation, operations: extractLinearParts(operation.operations) }];
    return operation.kind === 'fill' ? [] : [operation];
  });
}

/** Folds the leading maps into the next product, avoiding a d×d matrix. Also returns the remaining operations. */
function extractLeadingMatrix(operations: Operation[], width: number, reproducible?: boolean): [Matrix, Operation[]] {
  let factors = createFilledArray(width, 1);
  const remainingOperations = [...operations];
  for (let map = remainingOperations[0]; map?.kind === 'map'; map = remainingOperations[0]) {
    const { scale, divide } = map;
    factors = factors.map((value, j) => (divide ? value / scale[j] : value * scale[j]));
    remainingOperations.shift();
  }
  if (remainingOperations[0]?.kind === 'product') {
    const { rows, cols, data } = multiplyFactors(remainingOperations[0], reproducible);
    return [
      { rows, cols, data: data.map((value, offset) => value * factors[Math.floor(offset / cols)]) },
      remainingOperations.slice(1),
    ];
  }
  const diagonal = createZeroMatrix(width, width);
  for (let j = 0; j < width; j++) diagonal.data[j * width + j] = factors[j];
  return [diagonal, remainingOperations];
}
