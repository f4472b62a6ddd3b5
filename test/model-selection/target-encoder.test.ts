import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { convertRecords } from '../../src/data/records.ts';
import { prepareInput } from '../../src/model-selection/fit/prepare-input.ts';
import type { Dataset } from '../../src/model-selection/fit/types.ts';
import { Preprocessor } from '../../src/preprocessing/index.ts';
import { Random } from '../../src/runtime/random.ts';
import { createInt32Range } from '../../src/utils/index-arrays.ts';

const reference = JSON.parse(readFileSync('test/fixtures/target-encoder.json', 'utf8'));

/** Code 0 is a missing value. Returns the target columns as training sees them, and as inference does. */
async function encodeColumn(codes: number[], labels: number[], options: Partial<Dataset> = {}) {
  const x = convertRecords(codes.map((code) => ({ town: code === 0 ? null : `t${code}` })));
  const y = { rows: labels.length, cols: 1, data: Float64Array.from(labels) };
  const { preprocessor, train } = await prepareInput(
    { x, y, metric: options.classCount ? 'accuracy' : 'r2', ...options },
    { trainIndices: createInt32Range(0, labels.length) },
    { steps: 'standardize', options: { missing: 'mean' }, targetEncodedColumns: ['town'] },
    (network, ...args) => network.train(...args),
  );
  const restored = Preprocessor.fromJSON(JSON.stringify(preprocessor));
  const selectTargetColumns = ({ cols, data }: Dataset['y']) =>
    [...data].filter((_, offset) => restored.outputOrigins[offset % cols].role === 'target');
  return {
    restored,
    outOfFold: selectTargetColumns(train.getChunk().x),
    full: selectTargetColumns(restored.transform(x)),
  };
}

describe('TargetEncoder', () => {
  test.each([
    ['continuous', 0],
    ['binary', 2],
    ['multiclass', 3],
  ])('matches scikit-learn on a %s target, on all rows and out of fold', async (targetType, classCount) => {
    const expected = reference.cases[targetType];
    const actual = await encodeColumn(reference.codes, expected.y, { classCount });
    for (const field of ['full', 'outOfFold'] as const)
      expect(actual[field]).toEqual(expected[field].map((value: number) => expect.closeTo(value, 12)));
  });

  const random = new Random(1);
  const labels = Array.from({ length: 200 }, () => random.nextNormal());
  const codes = random.shuffle(labels.map((_, row) => row % 25));

  test.each<[string, Partial<Dataset>, (row: number) => boolean]>([
    ['its own label', {}, (row) => row === 120],
    [
      'the labels of its group',
      { groupIds: createInt32Range(0, 200).map((row) => row >> 2) },
      (row) => row >> 2 === 30,
    ],
    [
      'the labels of simultaneous or later rows',
      { times: Float64Array.from(labels, (_, row) => row >> 1) },
      (row) => row >= 120,
    ],
  ])('encodes a training row independently of %s', async (_, options, isChanged) => {
    const before = await encodeColumn(codes, labels, options);
    const after = await encodeColumn(
      codes,
      labels.map((label, row) => label + 100 * Number(isChanged(row))),
      options,
    );
    const selectChangedRows = (values: number[]) => values.filter((_, row) => isChanged(row)).slice(0, 4);
    expect(selectChangedRows(before.outOfFold)).not.toContain(0);
    expect(selectChangedRows(after.outOfFold)).toEqual(selectChangedRows(before.outOfFold));
    expect(after.full[120]).not.toBe(before.full[120]);
  });

  test('encodes an unseen category as the mean, counts it, and matches a variant in another case', async () => {
    const { restored, full } = await encodeColumn(codes, labels);
    const rows = [{ town: 'elsewhere' }, { town: 'T7' }];
    const { cols, data } = restored.transform(rows);
    expect([data[cols - 1], data[2 * cols - 1]]).toEqual([0, full[codes.indexOf(7)]]);
    expect(restored.countUnseen(rows)).toEqual([{ column: 'town', count: 1, examples: ['elsewhere'], exact: true }]);
  });
});
