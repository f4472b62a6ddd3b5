import { diagnose, fit } from '../../src/index.ts';
import { illConditionedInputs, readFixture } from './inputs.ts';
import { computeWhiteningError, getMaxAbsoluteError } from './oracles.ts';

export const { inputs: references, madeWith } = JSON.parse(readFixture('high-precision.json'));

/** Measures the errors on `illConditionedInputs[name]` against a 60-digit reference. */
export function measureErrors(name) {
  const x = illConditionedInputs[name]();
  const { eigenvalues, zca } = references[name];
  const { rank, eigenvalues: actualEigenvalues } = diagnose(x);
  return {
    rank,
    eigenvalues: Math.max(...eigenvalues.map((value, i) => Math.abs(actualEigenvalues[i] / value - 1))),
    whitening: computeWhiteningError(fit(x, 'pca-whiten').transform(x)),
    zca: getMaxAbsoluteError(fit(x, 'zca').transform([x[0]]), [zca]),
  };
}
