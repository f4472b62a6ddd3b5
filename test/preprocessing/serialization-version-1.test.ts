import { expect, test } from 'vitest';
import { Preprocessor, toRows } from '../../src/index.ts';
import { mapEntries, readFixture } from './inputs.ts';

const cases = JSON.parse(readFixture('saved/preprocessors-1.json'));
// JSON writes −0 as 0.
const normalizeZeros = (matrix) => mapEntries(toRows(matrix), (value) => value + 0);

test.each(cases)(
  '`Preprocessor.fromJSON` loads and re-saves version 1 bit-identically: $name',
  ({ saved, x, z, back }) => {
    const loaded = Preprocessor.fromJSON(saved);
    for (const fitted of [loaded, Preprocessor.fromJSON(JSON.stringify(loaded))]) {
      expect(normalizeZeros(fitted.transform(mapEntries(x, (value) => value ?? Number.NaN)))).toEqual(z);
      expect(normalizeZeros(fitted.inverseTransform(z))).toEqual(back);
    }
  },
);
