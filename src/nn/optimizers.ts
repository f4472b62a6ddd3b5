import { OptimizerKind } from '../generated/constants.ts';
import type { Optimizer } from './options.ts';

interface OptimizerSpec {
  kind: number;
  /** The number of moment estimates per parameter. */
  momentCount: number;
  defaultMomentum: number;
}

/** The update formulas are in assembly/nn/optimizers.ts. */
export const OPTIMIZER_SPECS: Record<Optimizer, OptimizerSpec> = {
  sgd: { kind: OptimizerKind.Sgd, momentCount: 0, defaultMomentum: 0 },
  momentum: { kind: OptimizerKind.Momentum, momentCount: 1, defaultMomentum: 0.9 },
  rmsprop: { kind: OptimizerKind.RmsProp, momentCount: 2, defaultMomentum: 0 },
  adam: { kind: OptimizerKind.Adam, momentCount: 2, defaultMomentum: 0.9 },
};

export interface OptimizerState {
  optimizer: Optimizer;
  momentum: number;
  /** The number of updates applied by this optimizer. */
  updateCount: number;
  /** The first and second moment estimates, each with the layout of `parameters`. */
  moments: Float64Array[];
}

export function createOptimizerState(optimizer: Optimizer, parameterCount: number): OptimizerState {
  const { momentCount, defaultMomentum } = OPTIMIZER_SPECS[optimizer];
  return {
    optimizer,
    momentum: defaultMomentum,
    updateCount: 0,
    moments: Array.from({ length: momentCount }, () => new Float64Array(parameterCount)),
  };
}
