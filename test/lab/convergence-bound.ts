/** At the optimal constant rate, each step multiplies the loss by ((κ − 1) / (κ + 1))². Returns the steps to reach 1e-3. */
export function computeMaxStepCount(conditionNumber: number): number {
  const contractionFactor = Math.abs(conditionNumber - 1) / (conditionNumber + 1);
  return Math.max(1, Math.ceil(Math.log(1e-3) / (2 * Math.log(contractionFactor))));
}
