/** The sections that measure the effect of preprocessing on accuracy: on raw data, on skewed data, and by learning rate. */
import type { Matrix } from '../../linalg/matrix.ts';
import { Mlp } from '../../nn/mlp.ts';
import {
  computeMedianOverSeeds,
  getInputStep,
  type InputName,
  inputNames,
  type LessonContext,
  REPRODUCIBLE,
} from '../context.ts';
import { type Contrast, contrast } from '../contrast.ts';
import type { Perturbation, SectionScheduler } from '../experiment-queue.ts';
import { createSkewPerturbation } from '../perturbations.ts';
import { lessonProtocol } from '../protocol.ts';

export interface AccuracyRound {
  /** Each input against raw input. `losses` is the first seed's curve, subsampled by `lessonProtocol.lossStride`. */
  inputs: (Contrast & { input: InputName; losses: number[] })[];
}

export interface SkewRound {
  /** Each method on skewed data against the same method on the original data. */
  inputs: (Contrast & { input: InputName; effectiveConditionNumber: number })[];
  /** The fraction of first-layer outputs that are saturated at initialization, on raw input before and after the skew. */
  saturated: { before: number; after: number };
}

export interface SweepRound {
  /** ZCA against raw input. */
  rates: (Contrast & { learningRate: number })[];
}

export const scheduleAccuracySection: SectionScheduler<AccuracyRound> = (context, schedule) => {
  const experiments = inputNames.map((input) => schedule({ preprocess: getInputStep(input, context) }));
  return () => ({
    inputs: inputNames.map((input, i) => ({
      input,
      ...contrast(experiments[i](), experiments[0]()),
      losses: Array.from(experiments[i]().runs[0].losses).filter((_, step) => step % lessonProtocol.lossStride === 0),
    })),
  });
};

function measureSaturatedFraction(context: LessonContext, perturbation?: Perturbation): Promise<number> {
  const { hidden, activation, init, saturation } = lessonProtocol;
  return computeMedianOverSeeds(context, ({ train, test }, index) => {
    const seed = context.seeds[index];
    const x: Matrix = perturbation?.apply(train.x, test.x, seed)[0] ?? train.x;
    const net = new Mlp({ layers: [x.cols, ...hidden, 2], activation, init, seed, ...REPRODUCIBLE });
    const [{ data }] = net.activations(x);
    return data.filter((output) => Math.abs(output) > saturation).length / data.length;
  });
}

export const scheduleSkewSection: SectionScheduler<SkewRound> = (context, schedule) => {
  const perturbation = createSkewPerturbation(context.skew);
  const experiments = (['raw', 'standardized', 'zca'] as const).map((input) => {
    const preprocess = getInputStep(input, context);
    return {
      input,
      getSkewedResult: schedule({ perturbation, preprocess }),
      getOriginalResult: schedule({ preprocess }),
    };
  });
  return async () => ({
    inputs: experiments.map(({ input, getSkewedResult, getOriginalResult }) => ({
      input,
      effectiveConditionNumber: getSkewedResult().effectiveConditionNumber,
      ...contrast(getSkewedResult(), getOriginalResult()),
    })),
    saturated: {
      before: await measureSaturatedFraction(context),
      after: await measureSaturatedFraction(context, perturbation),
    },
  });
};

export const scheduleSweepSection: SectionScheduler<SweepRound> = (context, schedule) => {
  const { learningRates, steps } = lessonProtocol.sweep;
  const experiments = learningRates.map((learningRate) => ({
    learningRate,
    getRawResult: schedule({ learningRate, steps }),
    getZcaResult: schedule({ preprocess: getInputStep('zca', context), learningRate, steps }),
  }));
  return () => ({
    rates: experiments.map(({ learningRate, getRawResult, getZcaResult }) => ({
      learningRate,
      ...contrast(getZcaResult(), getRawResult()),
    })),
  });
};
