import { YEO_JOHNSON_FLOPS } from '../../../generated/constants.ts';
import { compute } from '../../../runtime/compute.ts';
import { createFilledArray } from '../../vectors.ts';
import type { KernelOperation } from '../operations.ts';
import type { StageHandler, StepFields } from './stage-handler.ts';

/** (ψ(x) − mean)/scale, where ψ is the column's Yeo–Johnson transform relative to its entry of `origins`. */
export interface PowerStage extends StepFields {
  kind: 'power';
  lambdas: Float64Array;
  origins: Float64Array;
  mean: Float64Array;
  scale: Float64Array;
  /** The training extremes, which the inverse returns for a value with no preimage. Unset before format version 3. */
  min?: Float64Array;
  max?: Float64Array;
}

function createPowerKernel(
  { lambdas, origins, mean, scale }: PowerStage,
  cols: number,
  isInverse: boolean,
): KernelOperation {
  return {
    kind: 'kernel',
    parameters: Float64Array.from([...lambdas, ...origins, ...mean, ...scale]),
    flops: YEO_JOHNSON_FLOPS * cols,
    run: ({ kernels }, { source, rows, parameters }) =>
      kernels.applyYeoJohnson(source, rows, cols, parameters, isInverse),
  };
}

/** Returns the output of each column for the input `value`. */
function evaluateForward(stage: PowerStage, cols: number, value: number, reproducible?: boolean): Float64Array {
  const { parameters, run } = createPowerKernel(stage, cols, false);
  return compute({ flops: 0, reproducible }, (workspace) => {
    const row = workspace.copyIn(createFilledArray(cols, value));
    run(workspace, { source: row, target: row, rows: 1, parameters: workspace.copyIn(parameters) });
    return workspace.copyOut(row, cols);
  });
}

/** ψ is bounded above if λ < 0 and below if λ > 2. Values at or past a bound map to the training extreme. */
function createInverseKernel(stage: PowerStage, cols: number, reproducible?: boolean): KernelOperation {
  const { min, max } = stage;
  const kernel = createPowerKernel(stage, cols, true);
  if (!min || !max) return kernel;
  const lowerLimits = evaluateForward(stage, cols, -Number.MAX_VALUE, reproducible);
  const upperLimits = evaluateForward(stage, cols, Number.MAX_VALUE, reproducible);
  const run: KernelOperation['run'] = (workspace, call) => {
    const outputs = workspace.copyOut(call.source, call.rows * cols);
    kernel.run(workspace, call);
    const inputs = workspace.getView(call.source, outputs.length);
    for (let offset = 0; offset < outputs.length; offset += cols) {
      for (let j = 0; j < cols; j++) {
        if (outputs[offset + j] <= lowerLimits[j]) inputs[offset + j] = min[j];
        else if (outputs[offset + j] >= upperLimits[j]) inputs[offset + j] = max[j];
      }
    }
  };
  return { ...kernel, run };
}

export const powerHandler: StageHandler<PowerStage> = {
  compileForward: (stage, width) => [createPowerKernel(stage, width, false)],
  compileInverse: (stage, width, reproducible) => [createInverseKernel(stage, width, reproducible)],
};
