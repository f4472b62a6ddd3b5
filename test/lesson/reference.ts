/** Compares lesson results with the 12-seed means and standard deviations from test/fixtures/lesson.py. */
import type { LessonResult } from '../../src/lesson/index.ts';
import figures from '../fixtures/lesson.json' with { type: 'json' };

type Reference = [mean: number, sd?: number];

export const REFERENCE_SEEDS = 12;

/** The references have three decimals. */
const ROUNDING_TOLERANCE = 0.0005;

const REFERENCES = figures as unknown as Record<string, { glyphs: Reference; digits?: Reference }>;

export interface Agreement {
  name: string;
  mean: number;
  sd: number | null;
  reference: Reference;
  tolerance: number;
  agrees: boolean;
}

/**
 * The random streams differ, so means must agree within four standard errors. If one standard deviation is missing, the
 * other is used for both.
 */
export function compareWithReference(
  name: string,
  actual: { mean: number; sd: number | null },
  seedCount: number,
  reference: Reference,
): Agreement {
  const [expected, referenceStd = actual.sd ?? 0] = reference;
  const tolerance = Math.max(
    ROUNDING_TOLERANCE,
    4 * Math.sqrt(referenceStd ** 2 / REFERENCE_SEEDS + (actual.sd ?? referenceStd) ** 2 / seedCount),
  );
  return {
    name,
    mean: actual.mean,
    sd: actual.sd,
    reference,
    tolerance,
    agrees: Math.abs(actual.mean - expected) <= tolerance,
  };
}

/** One entry for each accuracy in `result` that has a reference. */
export function compareAccuracies({ settings, accuracy, skew, sweep }: LessonResult): Agreement[] {
  const measurements = [
    ...(accuracy?.inputs ?? []).map((row) => [row.input, row.accuracy] as const),
    ...(skew?.inputs ?? []).map((row) => [`skewed, ${row.input}`, row.accuracy] as const),
    ...(sweep?.rates ?? []).map((row) => [`raw at rate ${row.learningRate}`, row.baseline] as const),
    ...(sweep?.rates ?? []).map((row) => [`zca at rate ${row.learningRate}`, row.accuracy] as const),
  ];
  return measurements.flatMap(([name, actual]) => {
    const reference = REFERENCES[name][settings.data as 'glyphs' | 'digits'];
    return reference ? [compareWithReference(name, actual, settings.seeds.length, reference)] : [];
  });
}
