import { functionValidator, type OptionSchema, signalValidator, validateOptions } from '../../utils/validation.ts';
import { CALLER, resolveExperimentConfig } from './config.ts';
import { executeExperiments } from './execute.ts';
import type { ExperimentResult } from './result.ts';
import { takeSnapshot } from './snapshot.ts';
import type { ExperimentOptions, ExperimentSpec } from './spec.ts';

export const experimentOptionSchema: OptionSchema<ExperimentOptions> = {
  onProgress: functionValidator,
  signal: signalValidator,
};

/** Runs `specs` on one worker pool with a combined progress count. All specs must have the same `reproducible`. */
export async function runExperiments(
  specs: readonly ExperimentSpec[],
  options: ExperimentOptions,
): Promise<ExperimentResult[]> {
  const configs = specs.map(resolveExperimentConfig);
  validateOptions(CALLER, options, experimentOptionSchema);
  options.signal?.throwIfAborted();
  // Copy before the first `await`, because the caller may reuse its arrays as soon as this function returns.
  const snapshots = configs.map((config) =>
    typeof config.data === 'function' ? undefined : takeSnapshot(config.data, config),
  );
  return executeExperiments(configs, snapshots, options);
}

/**
 * Trains one network for each preprocessing, learning rate, variant, seed and fold, and scores it on held-out rows.
 * Training runs on workers, and the result is bit-identical for any worker count.
 */
export async function runExperiment(spec: ExperimentSpec, options: ExperimentOptions = {}): Promise<ExperimentResult> {
  const [result] = await runExperiments([spec], options);
  return result;
}
