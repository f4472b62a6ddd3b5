/**
 * Runs the lesson over 12 seeds and compares it with a NumPy implementation. Exits with code 1 on a mismatch.
 * Usage: node bench/lesson.ts [glyphs] [digits] [claims]
 */

import { glyphs, skew } from '../src/datasets/index.ts';
import { diagnose, fit, type Matrix } from '../src/index.ts';
import { type Claims, type Contrast, describeLesson, type Ruling, runLesson } from '../src/lesson/index.ts';
import { mean } from '../src/metrics/statistics.ts';
import {
  type Agreement,
  compareAccuracies,
  compareWithReference,
  REFERENCE_SEEDS as seeds,
} from '../test/lesson/reference.ts';
import { printTable } from './report.ts';

/** The accepted rulings for each claim, from the NumPy run. A weak effect may not be significant over 12 seeds. */
const EXPECTED_RULINGS: Ruling[][] = [
  ['contradicted'],
  ['undecided'],
  ['undecided', 'supported'],
  ['supported'],
  ['contradicted'],
  ['supported'],
  ['contradicted'],
  ['contradicted'],
  ['contradicted'],
  ['contradicted'],
];

function recordAgreement(agrees: boolean): string {
  if (!agrees) process.exitCode = 1;
  return agrees ? 'yes' : '**no**';
}

function printAgreements(heading: string, agreements: Agreement[]): void {
  const formatValue = (value: number): string => value.toFixed(value > 10 ? 0 : 3);
  const rows = agreements.map(({ name, mean, sd, reference, tolerance, agrees }) => [
    name,
    `${formatValue(mean)} ± ${formatValue(sd ?? 0)}`,
    (reference as number[]).map(formatValue).join(' ± '),
    formatValue(tolerance),
    recordAgreement(agrees),
  ]);
  printTable(heading, ['figure', 'sphering', 'NumPy', 'tolerance', 'agrees'], rows);
}

function computeMeanAndStd(values: number[]): { mean: number; sd: number } {
  const sampleMean = mean(values);
  return {
    mean: sampleMean,
    sd: Math.sqrt((mean(values.map((value) => (value - sampleMean) ** 2)) * seeds) / (seeds - 1)),
  };
}

function measureConditionNumbers(transform: (x: Matrix) => Matrix): { mean: number; sd: number } {
  const measureSeed = (seed: number): number => diagnose(transform(glyphs({ seed }).train.x)).effectiveConditionNumber;
  return computeMeanAndStd(Array.from({ length: seeds }, (_, i) => measureSeed(i + 1)));
}

const suites: Record<string, () => Promise<void>> = {
  async glyphs() {
    const standardized = measureConditionNumbers((x) => fit(x, 'standardize').transform(x));
    printAgreements('Glyphs', [
      ...compareAccuracies(await runLesson({ seeds, rounds: ['accuracy', 'skew', 'sweep'] })),
      compareWithReference('condition number, standardized', standardized, seeds, [224, 16]),
      compareWithReference('condition number, skewed', measureConditionNumbers(skew), seeds, [80_000, 23_000]),
    ]);
  },

  async digits() {
    const result = await runLesson({ data: 'digits', seeds, rounds: ['accuracy', 'skew'] });
    printAgreements('Handwritten digits', compareAccuracies(result));
  },

  async claims() {
    const result = await runLesson({ seeds, rounds: ['claims'] });
    const rows = describeLesson(result).sections.map(({ title, ruling }, i) => [
      title,
      String(ruling),
      recordAgreement(EXPECTED_RULINGS[i].includes(ruling as Ruling)),
    ]);
    printTable('Claims', ['claim', 'ruling', 'agrees'], rows);

    const { largerEpsilon, testStatistics, milderSkew, guardIsSafe, whiteningShrinks } = result.claims as Claims;
    const summarizeGain = ({ accuracy, baseline }: Contrast): ReturnType<typeof computeMeanAndStd> =>
      computeMeanAndStd(accuracy.runs.map((score, i) => score - baseline.runs[i]));
    const compareFigure = (
      name: string,
      actual: Pick<Agreement, 'mean' | 'sd'>,
      ...reference: Agreement['reference']
    ): Agreement => compareWithReference(name, actual, seeds, reference);
    printAgreements('Figures behind the claims', [
      compareFigure('gain at ε = 0.01', summarizeGain(largerEpsilon[0]), 0.011, 0.004),
      compareFigure('gain at ε = 0.1', summarizeGain(largerEpsilon[1]), 0.033),
      compareFigure("gain from the test set's mean and sd", summarizeGain(testStatistics.standardized), 0.005, 0.007),
      compareFigure('raw at skew 5', milderSkew.raw.accuracy, 0.882),
      compareFigure('zca at skew 5', milderSkew.zca.accuracy, 0.878),
      compareFigure('ReLU, sd + 1e-8', guardIsSafe.relu.accuracy, 0.1),
      compareFigure('ReLU, done right', guardIsSafe.relu.baseline, 0.955),
      compareFigure('tanh, sd + 1e-8', guardIsSafe.tanh.accuracy, 0.808),
      compareFigure('tanh, done right', guardIsSafe.tanh.baseline, 0.93),
      compareFigure('centred to RMS 1, at rate 0.02', whiteningShrinks.rescaled.accuracy, 0.747),
    ]);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites)) await suites[name]();
