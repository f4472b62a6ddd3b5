import { formatValue } from '../i18n/format.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createError } from './errors.ts';

export interface Validator {
  /** Describes the valid values. It completes "must be …" and "必须是…". */
  readonly expected: LocalizedText;
  isValid(value: unknown): boolean;
}

/** One validator for each option, so that an option without one is a type error. */
export type OptionSchema<Options> = { readonly [Name in keyof Options]-?: Validator };

/** Annotate the call as pure: a bundler can then drop an unused schema, with the calls inside `createSchema`. */
export function defineOptionSchema<Options>(createSchema: () => OptionSchema<Options>): OptionSchema<Options> {
  return createSchema();
}

export function createValidator(expected: LocalizedText, isValid: (value: unknown) => boolean): Validator {
  return { expected, isValid };
}

/** Accepts the finite numbers that satisfy `isValid`. */
export function createNumberValidator(expected: LocalizedText, isValid: (value: number) => boolean): Validator {
  return createValidator(expected, (value) => Number.isFinite(value) && isValid(value as number));
}

export function createIntegerValidator(min: number): Validator {
  return createNumberValidator(
    [`an integer of at least ${min}`, `不小于 ${min} 的整数`],
    (value) => Number.isSafeInteger(value) && value >= min,
  );
}

export function createEnumValidator(choices: readonly unknown[]): Validator {
  const names = choices.map(formatValue);
  return createValidator([`one of ${names.join(', ')}`, ` ${names.join('、')} 之一`], (value) =>
    choices.includes(value),
  );
}

export function createUnionValidator(...validators: Validator[]): Validator {
  const [english, chinese] = [0, 1].map((index) => validators.map(({ expected }) => expected[index]));
  return createValidator([english.join(', or '), chinese.join('，或')], (value) =>
    validators.some((validator) => validator.isValid(value)),
  );
}

export function createArrayValidator({ expected, isValid }: Validator, minLength = 1): Validator {
  const [english, chinese] = minLength > 0 ? [` of ${minLength} or more items`, `至少有 ${minLength} 项的`] : ['', ''];
  return createValidator(
    [`an array${english}, each ${expected[0]}`, `${chinese}数组，每一项都是${expected[1]}`],
    (value) => Array.isArray(value) && value.length >= minLength && Array.from(value).every((item) => isValid(item)),
  );
}

export const booleanValidator: Validator = createValidator(
  ['true or false', '布尔值'],
  (value) => typeof value === 'boolean',
);
export const stringValidator: Validator = createValidator(['a string', '字符串'], (value) => typeof value === 'string');
export const functionValidator: Validator = createValidator(
  ['a function', '函数'],
  (value) => typeof value === 'function',
);
export const objectValidator: Validator = createValidator(
  ['an object', '对象'],
  (value) => typeof value === 'object' && value !== null,
);
export const signalValidator: Validator = createValidator(
  ['an AbortSignal', '一个 AbortSignal'],
  (value) => typeof (value as AbortSignal)?.aborted === 'boolean',
);
export const positiveNumberValidator: Validator = createNumberValidator(
  ['a positive number', '正数'],
  (value) => value > 0,
);
export const nonNegativeNumberValidator: Validator = createNumberValidator(
  ['a non-negative number', '非负数'],
  (value) => value >= 0,
);

export function validateOption(caller: string, option: string, value: unknown, { isValid, expected }: Validator): void {
  if (!isValid(value)) throw createError('invalidOption', { caller, option, expected, actual: formatValue(value) });
}

/** Throws on an unknown name, an invalid value or a missing `required` option. An undefined value counts as absent. */
export function validateOptions<Options extends object>(
  caller: string,
  options: Options,
  schema: OptionSchema<Options>,
  required: readonly (keyof Options & string)[] = [],
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw createError('optionsNotObject', { caller, actual: formatValue(options) });
  }
  for (const option in options) {
    if (!Object.hasOwn(schema, option)) {
      throw createError('unknownOption', { caller, option, validOptions: Object.keys(schema) });
    }
    if (options[option] !== undefined) validateOption(caller, option, options[option], schema[option]);
  }
  for (const option of required) {
    if (options[option] === undefined) {
      throw createError('missingOption', { caller, option, expected: schema[option].expected });
    }
  }
}
