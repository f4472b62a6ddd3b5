/** Predicts the cost of `sphering fit` from its steps and the shape of its input. */
import type { FullStep } from '../../preprocessing/index.ts';
import { methodDefinitions } from '../../preprocessing/methods/registry.ts';
import { PREPROCESSOR_FORMAT } from '../../preprocessing/pipeline/serialization/saved-format.ts';
import { assertJsonLength } from '../../utils/serialization.ts';

const BASE64_EXPANSION = 4 / 3;

/** Whether `steps` are likely to read numeric input more than once. A wrong answer costs only time. */
export function requiresSeveralPasses(steps: readonly FullStep[]): boolean {
  return steps.some(({ method, shrinkage, columns }, index) => {
    const { family } = methodDefinitions[method];
    if (index < steps.length - 1 && (family !== 'scaler' || columns)) return true;
    return family === 'elementwise' || method === 'robust' || shrinkage === 'auto';
  });
}

/** Throws TOO_LARGE if the model cannot be saved, for `rowCount` rows of `inputWidth` numeric columns of full rank. */
export function assertModelSize(
  steps: readonly FullStep[],
  rowCount: number,
  inputWidth: number,
  isFloat32 = false,
): void {
  let [width, byteCount] = [inputWidth, 0];
  for (const { method, columns, components = Infinity, quantiles = 1000 } of steps) {
    // The output width of these steps depends on the values.
    if (columns || components < 1 || method === 'bins') break;
    if (method === 'quantile') byteCount += 8 * width * Math.min(quantiles, rowCount);
    if (methodDefinitions[method].family !== 'basis') continue;
    const axisCount = Math.min(rowCount - 1, width, components);
    const vectorCount = method.endsWith('-cor') ? 2 : 1;
    byteCount += width * ((isFloat32 ? 4 : 8) * axisCount + 8 * vectorCount);
    if (method.startsWith('pca') || method === 'ica') width = axisCount;
  }
  assertJsonLength(PREPROCESSOR_FORMAT, Math.ceil(BASE64_EXPANSION * byteCount));
}
