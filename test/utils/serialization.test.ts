import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createFiniteArrayValidator,
  createOptionalValidator,
  deserialize,
  serialize,
  validateSavedFields,
} from '../../src/utils/serialization.ts';
import { matchError } from '../errors.ts';

const format = { kind: 'Thing', version: 2 };
const body = { name: '白化', sizes: [3, 0.5], parts: [{ values: Float64Array.of(0.1, -0, 5e-324, 1 / 0), on: true }] };

test('deserialize restores a body bit for bit, from an object or JSON text', () => {
  const saved = serialize(format, { ...body, absent: undefined });
  expect(deserialize(format, saved)).toStrictEqual(body);
  expect(deserialize(format, JSON.stringify(saved))).toStrictEqual(body);
});

test('serialize writes arrays as little-endian base64 at any length and offset', () => {
  const values = Float64Array.from({ length: 5000 }, (_, i) => i / 7).subarray(3);
  const bytes = Buffer.from(serialize(format, { values }).values.float64, 'base64');
  expect(Array.from(values, (_, i) => bytes.readDoubleLE(8 * i))).toEqual([...values]);
});

test('deserialize accepts reordered fields', () => {
  expect(deserialize(format, Object.fromEntries(Object.entries(serialize(format, body)).reverse()))).toEqual(body);
});

test('deserialize rejects truncated or modified text unless its contents are unchanged', async () => {
  const text = JSON.stringify(serialize(format, body));
  for (let length = 0; length < text.length; length++) {
    expect(() => deserialize(format, text.slice(0, length))).toThrow(matchError('BAD_FILE'));
  }
  await fc.assert(
    fc.property(fc.nat(text.length - 1), fc.string({ minLength: 1, maxLength: 1 }), (index, character) => {
      let loaded: unknown;
      try {
        loaded = deserialize(format, text.slice(0, index) + character + text.slice(index + 1));
      } catch (error) {
        return ['BAD_FILE', 'NEWER_FORMAT'].includes(error.code);
      }
      expect(loaded).toStrictEqual(body);
    }),
    { numRuns: 2000 },
  );
});

test('deserialize accepts older versions, and rejects newer versions and other kinds', () => {
  expect(deserialize(format, serialize({ ...format, version: 1 }, body))).toEqual(body);
  expect(() => deserialize(format, serialize({ ...format, version: 3 }, body))).toThrow(matchError('NEWER_FORMAT'));
  expect(() => deserialize(format, serialize({ kind: 'Other', version: 1 }, body))).toThrow(
    matchError('BAD_FILE', 'savedFormatMismatch', { kind: 'Thing', actual: '"sphering.Other"' }),
  );
  for (const value of [undefined, null, 7, [], {}])
    expect(() => deserialize(format, value)).toThrow(matchError('BAD_FILE'));
});

test('validateSavedFields names the invalid field', () => {
  const schema = {
    values: createFiniteArrayValidator(2),
    extra: createOptionalValidator(createFiniteArrayValidator(1)),
  };
  expect(() => validateSavedFields(format, { values: new Float64Array(2) }, schema)).not.toThrow();
  for (const fields of [null, {}, { values: new Float64Array(3) }, { values: Float64Array.of(1, Number.NaN) }]) {
    expect(() => validateSavedFields(format, fields, schema)).toThrow(
      matchError('BAD_FILE', 'savedDataCorrupt', { reason: [expect.stringMatching(/^values /), expect.any(String)] }),
    );
  }
});

test('deserialize rejects a path, bytes or a promise, and accepts a byte-order mark', () => {
  const text = JSON.stringify(serialize(format, body));
  expect(() => deserialize(format, 'model.json')).toThrow(
    matchError('BAD_FILE', 'savedDataNotJson', { actual: '"model.json"' }),
  );
  expect(() => deserialize(format, Buffer.from(text))).toThrow(
    matchError('BAD_FILE', 'savedDataNotJson', { actual: 'Buffer' }),
  );
  expect(() => deserialize(format, Promise.resolve(text))).toThrow(
    matchError('BAD_FILE', 'savedDataNotJson', { actual: 'Promise (missing await)' }),
  );
  expect(deserialize(format, `\uFEFF${text}`)).toStrictEqual(body);
});

test('deserialize widens float32 arrays and leaves nested saved objects encoded', () => {
  const inner = serialize({ kind: 'Inner', version: 1 }, body);
  const loaded = deserialize(format, JSON.stringify(serialize(format, { inner, small: Float32Array.of(0.1) })));
  expect(loaded).toStrictEqual({ inner, small: Float64Array.of(Math.fround(0.1)) });
});

test('serialize rejects arrays whose combined text exceeds the string limit', () => {
  const values = new Float64Array(17e6);
  const hint = ['Trim it.', '请缩小。'];
  const serializeArrays = () => serialize({ ...format, tooLargeHint: hint }, { all: [values, values, values] });
  expect(serializeArrays).toThrow(matchError('TOO_LARGE', 'byteLimitExceeded', { hint }));
});
