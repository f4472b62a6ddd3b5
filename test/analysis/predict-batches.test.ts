import { afterAll, describe, expect, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { predictBatches } from '../../src/analysis/train/predict-batches.ts';
import { CompiledEnsemble } from '../../src/ensemble/inference.ts';
import { configure } from '../../src/index.ts';
import { getThreadLimit } from '../../src/runtime/settings.ts';
import { createMixedRecords } from '../ensemble/records.ts';
import { matchError } from '../errors.ts';
import { createArray, FAST_OPTIONS } from './tables.ts';

describe('predictBatches on workers', async () => {
  const threads = getThreadLimit();
  configure({ threads: 2 });
  afterAll(() => configure({ threads }));
  const model = await train(createMixedRecords(80, 1), { ...FAST_OPTIONS, label: 'garden', steps: 10, time: false });
  const ensemble = model.getEnsemble();
  // The first batch costs enough to start the workers.
  const firstBatch = createMixedRecords(Math.ceil(1e9 / new CompiledEnsemble(ensemble).flopsPerRow), 0);
  const laterBatches = createArray(7, (k) => createMixedRecords(700 - 100 * k, 1000 * k));

  async function* readBatches(batches: object[][]) {
    for (const records of batches) yield { records, frame: model.convertInput(records, 'test') };
  }

  test('yields the results of the calling thread, in order', async () => {
    const options = { probabilities: true, threshold: 0.25 };
    const results = await Array.fromAsync(
      predictBatches(ensemble, readBatches([firstBatch, ...laterBatches]), options),
    );
    expect(results.map(([{ frame }]) => frame.rowCount)).toEqual(
      [firstBatch, ...laterBatches].map(({ length }) => length),
    );
    for (const [{ records }, { numbers, classIndices }] of results.slice(1)) {
      expect(numbers).toEqual(model.probabilities(records));
      expect(Array.from(classIndices, Boolean)).toEqual(model.predict(records, { threshold: 0.25 }));
    }
  });

  test("rejects with a worker's error", async () => {
    const batches = [firstBatch, [{ ...firstBatch[0], size: Infinity }], ...laterBatches];
    await expect(Array.fromAsync(predictBatches(ensemble, readBatches(batches), {}))).rejects.toEqual(
      matchError('NON_FINITE', 'infiniteNumber', { column: 'size' }),
    );
  });
});
