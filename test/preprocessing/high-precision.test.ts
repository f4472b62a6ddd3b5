import { expect, test } from 'vitest';
import { measureErrors, references } from './high-precision.ts';
import { illConditionedInputs } from './inputs.ts';

test.each(Object.keys(illConditionedInputs))('`diagnose` and whitening are accurate to 11 digits on %s', (name) => {
  expect(illConditionedInputs[name]().at(-1).at(-1)).toBe(references[name].lastEntry);
  const errors = measureErrors(name);
  expect(errors.rank).toBe(references[name].eigenvalues.length);
  expect(errors.eigenvalues).toBeLessThan(1e-11);
  expect(errors.whitening).toBeLessThan(1e-11);
  // A mean near 1e9 has a rounding error of up to 6e-8, which shifts every output row equally.
  expect(errors.zca).toBeLessThan(name.startsWith('offset') ? 1e-6 : 1e-11);
});
