/** Experiments that test common claims about preprocessing. */

import { svd } from '../../linalg/svd.ts';
import type { Cell } from '../../model-selection/experiment/result.ts';
import { covariance, diagnose, Moments } from '../../preprocessing/index.ts';
import {
  computeMedianOverSeeds,
  fitReproducibly,
  fitTransformInput,
  getInputStep,
  type InputName,
  inputNames,
  type LessonContext,
  REPRODUCIBLE,
} from '../context.ts';
import { type Contrast, contrast, findBestIndex, summarizeAccuracy } from '../contrast.ts';
import type { SectionScheduler } from '../experiment-queue.ts';
import { computeRms, createGlobalScalePerturbation, createSkewPerturbation, mapEntries } from '../perturbations.ts';
import { lessonProtocol } from '../protocol.ts';
import { type DeadPixelTrap, type LeakTrap, scheduleDeadPixelPitfall, scheduleLeakPitfall } from './pitfalls.ts';

/** A contrast, with the effective condition numbers of its two inputs. */
export interface ConditionedContrast extends Contrast {
  conditionNumbers: [input: number, baseline: number];
}

export interface Claims {
  /** "Whitening always raises accuracy": ZCA against raw input. */
  whiteningHelps: Contrast;
  /** "Standardizing beats raw input." */
  standardizingHelps: Contrast;
  /** "PCA is best": against the best of the other inputs. */
  pcaIsBest: Contrast & { bestAlternative: InputName };
  /** "A larger ε helps ZCA": each against the protocol's ε. */
  largerEpsilon: (Contrast & { epsilon: number })[];
  /** "The test set's own statistics add several points." */
  testStatistics: LeakTrap;
  /** "A smaller skew is milder": raw input at `mildSkew` against the default skew, and ZCA against raw at `mildSkew`. */
  milderSkew: { raw: ConditionedContrast; zca: Contrast };
  /** "sd + 1e-8 is safe." */
  guardIsSafe: DeadPixelTrap;
  /** "Whitening wins at a small rate by shrinking the input": ZCA, and centred input at RMS 1, each against raw. */
  whiteningShrinks: { zca: Contrast; rescaled: Contrast; rms: Record<'raw' | 'centered' | 'zca', number> };
  /** "One mean and one sd will do for the whole table": global against per-column standardization, on skewed data. */
  oneScale: ConditionedContrast;
  /** "Whitening divides by the eigenvalues": the condition number after scaling by each divisor. */
  dividesByEigenvalues: {
    conditionNumbers: { undivided: number; eigenvalues: number; roots: number };
    /** The maximum difference between the covariance's singular values and eigenvalues, relative to the largest. */
    singularValueGap: number;
  };
}

function computeConditionedContrast(cell: Cell, baseline: Cell): ConditionedContrast {
  return {
    ...contrast(cell, baseline),
    conditionNumbers: [cell.effectiveConditionNumber, baseline.effectiveConditionNumber],
  };
}

async function compareDivisors(context: LessonContext): Promise<Claims['dividesByEigenvalues']> {
  const measureConditionNumber = (getDivisor: (eigenvalue: number) => number): Promise<number> =>
    computeMedianOverSeeds(context, ({ train }) => {
      const rotated = fitReproducibly(train.x, 'pca').transform(train.x);
      const divisors = new Moments({ covariance: false, ...REPRODUCIBLE }).add(rotated).variance().map(getDivisor);
      const scaled = mapEntries(rotated, (value, j) => value / divisors[j]);
      return diagnose(scaled, REPRODUCIBLE).effectiveConditionNumber;
    });
  const singularValueGap = await computeMedianOverSeeds(context, ({ train }) => {
    const { eigenvalues } = diagnose(train.x, REPRODUCIBLE);
    const { values } = svd(covariance(train.x, REPRODUCIBLE), REPRODUCIBLE);
    return Math.max(...values.map((value, j) => Math.abs(value - eigenvalues[j]))) / values[0];
  });
  const conditionNumbers = {
    undivided: await measureConditionNumber(() => 1),
    eigenvalues: await measureConditionNumber((eigenvalue) => eigenvalue),
    roots: await measureConditionNumber(Math.sqrt),
  };
  return { conditionNumbers, singularValueGap };
}

const scheduleShrinkingClaim: SectionScheduler<Claims['whiteningShrinks']> = (context, schedule) => {
  const lowRateConfig = { learningRate: lessonProtocol.sweep.learningRates[0], steps: lessonProtocol.sweep.steps };

  const getRawResult = schedule(lowRateConfig);
  const getZcaResult = schedule({ ...lowRateConfig, preprocess: getInputStep('zca', context) });
  const getRescaledResult = schedule({ ...lowRateConfig, preprocess: { method: 'center', unitRms: true } });
  const computeInputRms = (input: InputName): Promise<number> =>
    computeMedianOverSeeds(context, ({ train }) => computeRms(fitTransformInput(train.x, input, context)));
  return async () => ({
    zca: contrast(getZcaResult(), getRawResult()),
    rescaled: contrast(getRescaledResult(), getRawResult()),
    rms: {
      raw: await computeInputRms('raw'),
      centered: await computeInputRms('centered'),
      zca: await computeInputRms('zca'),
    },
  });
};

export const scheduleClaimsSection: SectionScheduler<Claims> = (context, schedule) => {
  const { whitening, skew, claims } = lessonProtocol;
  const scheduleInput = (input: InputName): (() => Cell) => schedule({ preprocess: getInputStep(input, context) });
  const [getRawResult, getStandardizedResult, getPcaResult, getZcaResult] = (
    ['raw', 'standardized', 'pca', 'zca'] as const
  ).map(scheduleInput);
  const alternativeNames = inputNames.filter((input) => input !== 'pca');
  const alternativeResults = alternativeNames.map(scheduleInput);
  const [getDefaultEpsilonResult, ...largerEpsilonResults] = [whitening.epsilon, ...claims.epsilons].map((epsilon) =>
    schedule({ preprocess: getInputStep('zca', { ...context, epsilon }) }),
  );
  const [getStrongSkewResult, getMildSkewResult] = [skew.factor, claims.mildSkew].map((factor) =>
    schedule({ perturbation: createSkewPerturbation(factor) }),
  );
  const getMildZcaResult = schedule({
    perturbation: createSkewPerturbation(claims.mildSkew),
    preprocess: getInputStep('zca', context),
  });
  const getGlobalScaleResult = schedule({ perturbation: createGlobalScalePerturbation(context.skew) });
  const getColumnScaleResult = schedule({
    perturbation: createSkewPerturbation(context.skew),
    preprocess: 'standardize',
  });
  const [summarizeLeak, summarizeDeadPixels, summarizeShrinking] = [
    scheduleLeakPitfall(context, schedule),
    scheduleDeadPixelPitfall(context, schedule),
    scheduleShrinkingClaim(context, schedule),
  ];

  return async () => {
    const bestIndex = Math.max(
      0,
      findBestIndex(alternativeResults.map((getAlternative) => summarizeAccuracy(getAlternative()))),
    );
    return {
      whiteningHelps: contrast(getZcaResult(), getRawResult()),
      standardizingHelps: contrast(getStandardizedResult(), getRawResult()),
      pcaIsBest: {
        bestAlternative: alternativeNames[bestIndex],
        ...contrast(getPcaResult(), alternativeResults[bestIndex]()),
      },
      largerEpsilon: claims.epsilons.map((epsilon, i) => ({
        epsilon,
        ...contrast(largerEpsilonResults[i](), getDefaultEpsilonResult()),
      })),
      testStatistics: await summarizeLeak(),
      milderSkew: {
        raw: computeConditionedContrast(getMildSkewResult(), getStrongSkewResult()),
        zca: contrast(getMildZcaResult(), getMildSkewResult()),
      },
      guardIsSafe: await summarizeDeadPixels(),
      whiteningShrinks: await summarizeShrinking(),
      oneScale: computeConditionedContrast(getGlobalScaleResult(), getColumnScaleResult()),
      dividesByEigenvalues: await compareDivisors(context),
    };
  };
};
