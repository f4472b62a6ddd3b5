import { expect } from 'vitest';

/** A user's first program. It reaches the engine, the data sets and the workers. */
export const SAMPLE = `async function sample({ fit, runExperiment }, { glyphs }) {
  const whitened = fit([[2, 0], [-2, 0], [0, 1], [0, -1]], 'zca').transform([[2, 1]]);
  const { cells } = await runExperiment({
    data: glyphs({ seed: 1, shift: 0 }),
    preprocess: ['center'],
    learningRates: [0.1],
    seeds: 2,
    steps: 200,
  });
  return JSON.stringify({ whitened: Array.from(whitened.data), learned: cells[0].score.mean > 0.9 });
}`;

export const IMPORTS = "import * as core from 'sphering';\nimport * as datasets from 'sphering/datasets';";

export function expectSampleResult(json: string): void {
  const entry = expect.closeTo(Math.sqrt(1.5), 12);
  expect(JSON.parse(json)).toEqual({ whitened: [entry, entry], learned: true });
}
