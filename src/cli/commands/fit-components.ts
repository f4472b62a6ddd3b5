/** Describes the components that `sphering fit` found. */
import { formatNumber, formatPercent } from '../../i18n/format.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { FittedStep, Preprocessor } from '../../preprocessing/index.ts';
import { getOutputColumns } from '../../preprocessing/pipeline/outputs.ts';
import { context } from '../message-context.ts';

const { translate } = context;

const MAX_COMPONENT_COUNT = 5;
const MAX_LOADING_COUNT = 5;

/** Lists the entries of row `rowIndex` with the largest magnitudes. `names` has one entry per column. */
function formatLargestEntries({ cols, data }: Matrix, rowIndex: number, names: readonly string[]): string {
  return Array.from(data.subarray(rowIndex * cols, (rowIndex + 1) * cols), (value, j) => ({ value, name: names[j] }))
    .filter(({ value }) => value !== 0)
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .slice(0, MAX_LOADING_COUNT)
    .map(({ name, value }) => `${context.quoteName(name)} ${formatNumber(value)}`)
    .join(translate(', ', '，'));
}

function* describeLoadings(step: FittedStep, inputNames: readonly string[]): Generator<string> {
  const { method, columns, mixing, explainedVarianceRatio } = step;
  // The outputs of `zca` are not components. The mixing weights of `ica` have the meaning of loadings.
  const loadings = method.startsWith('pca') ? step.loadings : mixing;
  if (!loadings?.rows) return;
  const names = columns?.map((j) => inputNames[j]) ?? inputNames;
  yield translate(`Largest loadings of ${method}:`, `${method}的最大载荷：`);
  for (let k = 0; k < Math.min(loadings.rows, MAX_COMPONENT_COUNT); k++) {
    const percent = !mixing && explainedVarianceRatio && formatPercent(explainedVarianceRatio[k]);
    const heading = mixing
      ? translate(`ic${k + 1}: `, `ic${k + 1}：`)
      : translate(`pc${k + 1} (${percent}): `, `pc${k + 1}（${percent}）：`);
    yield `  ${heading}${formatLargestEntries(loadings, k, names)}`;
  }
}

/** Yields the lines that report loadings and non-convergence. `names` are those of the model's input columns. */
export function* describeComponents(model: Preprocessor, names: readonly string[]): Generator<string> {
  const transform = model.getTransform();
  const { stages } = transform;
  // The stages that encode and impute precede those of the steps.
  const firstStageIndex = stages.length - model.steps.length;
  for (const [index, step] of model.steps.entries()) {
    if (!step.components && !step.mixing) continue;
    const inputs = getOutputColumns({
      ...transform,
      columns: [...names],
      stages: stages.slice(0, firstStageIndex + index),
    });
    yield* describeLoadings(
      step,
      inputs.map(({ name }) => name),
    );
    if (step.converged !== false) continue;
    const iterationCount = context.formatCount(step.iterations ?? 0, 'iteration', '次迭代');
    yield translate(
      `ica did not converge in ${iterationCount}: the outputs are whitened, but may not be independent. Increase --max-iterations, or reduce --components. Gaussian sources cannot be separated.`,
      `ica经过${iterationCount}仍未收敛：输出已经白化，但未必相互独立。请增大--max-iterations，或减小--components。服从高斯分布的源信号无法分离。`,
    );
  }
}
