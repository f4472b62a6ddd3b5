/**
 * Measures how often the interval that `train` reports contains the model's score on 4000 independent rows.
 * Usage: node bench/coverage.ts [trials for each case] [CASE,…]
 */
import { train } from '../src/analysis/index.ts';
import { scorePredictions } from '../src/metrics/scores.ts';
import { mean } from '../src/metrics/statistics.ts';
import { Random } from '../src/runtime/random.ts';
import { printTable } from './report.ts';

interface SimulationCase {
  rowCount: number;
  balanced?: boolean;
  /** Computes the label from `row` and a standard normal `noise` sample. */
  generateLabel(row: number[], noise: number): number;
}

/** Each key is also the label of its case's random stream. */
const CASES: Record<string, SimulationCase> = {
  'small-classes': { rowCount: 50, generateLabel: ([a, b], noise) => Number(a + b + noise > 0) },
  'rare-class': { rowCount: 200, balanced: true, generateLabel: ([a, b], noise) => Number(a + b + noise > 2.6) },
  'three-classes': {
    rowCount: 400,
    balanced: true,
    generateLabel: ([a, b], noise) => Number(a + noise / 2 > 0) + Number(b > 1.3),
  },
  'small-quantity': { rowCount: 50, generateLabel: ([a, b], noise) => a + b + noise },
  'skewed-quantity': { rowCount: 150, generateLabel: ([a, b], noise) => Math.exp((a + b + noise / 2) / 2) },
  'bent-quantity': { rowCount: 400, generateLabel: ([a, b, c], noise) => a * b + c + noise / 2 },
};

const [trialCount = '40', caseNames] = process.argv.slice(2);

function generateSample(
  { generateLabel }: SimulationCase,
  rowCount: number,
  random: Random,
): { x: number[][]; y: number[] } {
  const x = Array.from({ length: rowCount }, () => Array.from({ length: 4 }, () => random.nextNormal()));
  return { x, y: x.map((row) => generateLabel(row, random.nextNormal())) };
}

const tableRows: string[][] = [];
for (const name of caseNames?.split(',') ?? Object.keys(CASES)) {
  const { rowCount, balanced } = CASES[name];
  const random = new Random(1).deriveStream(name);
  const holdoutSample = generateSample(CASES[name], 4000, random);
  const outcomes: { coverage: number; width: number }[] = [];
  while (outcomes.length < Number(trialCount)) {
    const data = generateSample(CASES[name], rowCount, random);
    if (balanced && data.y.filter(Boolean).length < 5) continue;
    const model = await train(data, { balanced, methods: ['standardize', 'quantile'], learningRates: [0.01] });
    const { metric, score } = model.report.test;
    const holdoutScore = scorePredictions(
      metric,
      Float64Array.from(holdoutSample.y),
      Float64Array.from(model.predict(holdoutSample.x), Number),
      1,
    ).score;
    const [low, high] = score.interval;
    outcomes.push({ coverage: Number(low <= holdoutScore && holdoutScore <= high), width: high - low });
  }
  const [coverage, width] = (['coverage', 'width'] as const).map((key) =>
    mean(outcomes.map((outcome) => outcome[key])),
  );
  tableRows.push([name, String(rowCount), `${Math.round(100 * coverage)}%`, width.toFixed(2)]);
}
printTable("The test score's 95% interval", ['case', 'rows', 'coverage', 'mean width'], tableRows);
