/** Three preprocessing errors that fail silently, each compared with the correct procedure. */
import { diagnose } from '../../preprocessing/index.ts';
import { computeMedianOverSeeds, getInputStep, REPRODUCIBLE } from '../context.ts';
import { type Contrast, contrast } from '../contrast.ts';
import type { SectionScheduler } from '../experiment-queue.ts';
import {
  createEpsilonStandardization,
  createSafeStandardization,
  createSmallestComponentsPerturbation,
  createTestRefitPerturbation,
  getDeadPixelSample,
} from '../perturbations.ts';

/** A preprocessor refitted on the test set, against one fitted on the training set. */
export interface LeakTrap {
  standardized: Contrast;
  pca: Contrast;
}

export interface SpectrumTrap {
  /** The components with the smallest eigenvalues, against the same number with the largest. */
  smallest: Contrast;
}

/** Dividing by sd + 1e-8, against leaving dead pixels unscaled. Counts and sizes are medians over the seeds. */
export interface DeadPixelTrap {
  tanh: Contrast;
  relu: Contrast;
  /** The number of constant columns in the sample that the scaler was fitted on. */
  deadPixels: number;
  /** The largest magnitude of any network input. */
  largestInput: number;
}

export const scheduleLeakPitfall: SectionScheduler<LeakTrap> = (context, schedule) => {
  const [getStandardizedContrast, getPcaContrast] = (['standardized', 'pca'] as const).map((input) => {
    const preprocess = getInputStep(input, context);
    const [getLeakyResult, getCorrectResult] = [
      schedule({ perturbation: createTestRefitPerturbation(input, context) }),
      schedule({ preprocess }),
    ];
    return (): Contrast => contrast(getLeakyResult(), getCorrectResult());
  });
  return () => ({ standardized: getStandardizedContrast(), pca: getPcaContrast() });
};

export const scheduleSpectrumPitfall: SectionScheduler<SpectrumTrap> = (context, schedule) => {
  const getSmallestResult = schedule({ perturbation: createSmallestComponentsPerturbation(context) });
  const getLargestResult = schedule({ preprocess: getInputStep('pca', context) });
  return () => ({ smallest: contrast(getSmallestResult(), getLargestResult()) });
};

export const scheduleDeadPixelPitfall: SectionScheduler<DeadPixelTrap> = (context, schedule) => {
  const epsilonStandardization = createEpsilonStandardization(context);
  const [getTanhContrast, getReluContrast] = (['tanh', 'relu'] as const).map((activation) => {
    const getEpsilonResult = schedule({ perturbation: epsilonStandardization, activation });
    const getSafeResult = schedule({ perturbation: createSafeStandardization(context), activation });
    return (): Contrast => contrast(getEpsilonResult(), getSafeResult());
  });
  return async () => ({
    tanh: getTanhContrast(),
    relu: getReluContrast(),
    deadPixels: Math.floor(
      await computeMedianOverSeeds(
        context,
        ({ train }, i) =>
          diagnose(getDeadPixelSample(context, train.x, context.seeds[i]), REPRODUCIBLE).constantColumns.length,
      ),
    ),
    largestInput: await computeMedianOverSeeds(context, ({ train, test }, i) => {
      const inputs = epsilonStandardization.apply(train.x, test.x, context.seeds[i]);
      return Math.max(...inputs.map(({ data }) => data.reduce((max, value) => Math.max(max, Math.abs(value)), 0)));
    }),
  });
};
