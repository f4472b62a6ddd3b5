import { expect, test } from 'vitest';
import { fit, Preprocessor } from '../../src/index.ts';
import { matchError } from '../errors.ts';

test.each([1, -1])(
  'the inverse of `yeo-johnson` is the training extreme where there is no preimage (sign %d)',
  (sign) => {
    const train = [1, 2, 3, 2, 1, 5e6].map((value) => [sign * value]);
    for (const step of [{ method: 'yeo-johnson' }, { method: 'yeo-johnson', unitRms: true }]) {
      const fitted = Preprocessor.fromJSON(fit(train, step).toJSON());
      expect([...fitted.inverseTransform([[sign * 10], [sign * 1e300]]).data]).toEqual([sign * 5e6, sign * 5e6]);
      // A value outside the training range that has a preimage still round-trips.
      expect(fitted.inverseTransform(fitted.transform([[sign * 2e7]])).data[0] / 2e7).toBeCloseTo(sign, 6);
    }
  },
);

test('an unknown step option lists only the options of its method', () => {
  const validOptions = ['components', 'ddof', 'center', 'columns', 'unitRms'];
  const x = [[1], [2]];
  const error = matchError('BAD_OPTION', 'whitenOptionUnsupported', { validOptions });
  expect(() => fit(x, { method: 'pca', whiten: true })).toThrow(error);
  expect(() => fit(x, 'pca', { whiten: true })).toThrow(error);
  expect(() => fit(x, { method: 'pca', nComponents: 1 })).toThrow(
    matchError('BAD_OPTION', 'unknownOption', { validOptions }),
  );
});
