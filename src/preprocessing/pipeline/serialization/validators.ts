/** Validators for the fields of deserialized stages. */
import {
  createArrayValidator,
  createIntegerValidator,
  createValidator,
  type Validator,
} from '../../../utils/validation.ts';

export const absentValidator: Validator = { expected: ['absent', '省略的'], isValid: (value) => value === undefined };

export function createLengthValidator(length: number, arrayValidator: Validator): Validator {
  const [english, chinese] = arrayValidator.expected;
  return createValidator(
    [`${english}, with length ${length}`, `${chinese}，且长度为 ${length}`],
    (value) => arrayValidator.isValid(value) && (value as unknown[]).length === length,
  );
}

/** Accepts an array of at least `minLength` distinct column indices below `width`. */
export function createColumnIndicesValidator(width: number, minLength = 0): Validator {
  const indicesValidator = createArrayValidator(createIntegerValidator(0), minLength);
  return createValidator(
    [`distinct column indices below ${width}`, `互不相同且小于 ${width} 的列索引`],
    (value) =>
      indicesValidator.isValid(value) &&
      new Set((value as number[]).filter((j) => j < width)).size === (value as number[]).length,
  );
}

/** Accepts a Float64Array of `length` finite values that is non-decreasing within each segment of `segmentLength`. */
export function createSortedSegmentsValidator(length: number, segmentLength: number): Validator {
  return createValidator(
    [
      `${length} finite float64 values, sorted within each segment of ${segmentLength}`,
      `长度为 ${length} 的有限 float64 数组，每 ${segmentLength} 项为一段且段内升序`,
    ],
    (values) =>
      values instanceof Float64Array &&
      values.length === length &&
      values.every(
        (value, i) =>
          Number.isFinite(value - values[i - (i % segmentLength)]) &&
          (i % segmentLength === 0 || value >= values[i - 1]),
      ),
  );
}
