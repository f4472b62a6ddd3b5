/** Field types for settings. A field's validator may accept more values than its control offers. */
import { createEnumValidator, createNumberValidator, createValidator, type Validator } from '../utils/validation.ts';

export interface Field<Value> {
  defaultValue: Value;
  validator: Validator;
  /** Parses `text` from a URL or a text box, without validating it. The inverse of `String(value)`. */
  parse(text: string): unknown;
}

export interface ChoiceField<Value> extends Field<Value> {
  choices: readonly Value[];
}

/** A slider with a uniform `step`. */
export interface RangeField extends Field<number> {
  min: number;
  max: number;
  step: number;
}

/** A slider restricted to the values in `stops`. */
export interface DiscreteSliderField extends Field<number> {
  stops: readonly number[];
}

const parseNumberOrText = (text: string): unknown =>
  text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;

export function createRangeValidator(min: number, max: number): Validator {
  return createNumberValidator(
    [`a number from ${min} to ${max}`, `介于 ${min} 和 ${max} 之间的数`],
    (value) => value >= min && value <= max,
  );
}

export function createIntegerRangeValidator(min: number, max: number): Validator {
  return createNumberValidator(
    [`an integer from ${min} to ${max}`, `介于 ${min} 和 ${max} 之间的整数`],
    (value) => Number.isInteger(value) && value >= min && value <= max,
  );
}

export function createChoiceField<const Value>(
  defaultValue: NoInfer<Value>,
  choices: readonly Value[],
): ChoiceField<Value> {
  return { defaultValue, choices, validator: createEnumValidator(choices), parse: parseNumberOrText };
}

export function createRangeField(
  defaultValue: number,
  min: number,
  max: number,
  step: number,
  validator = createRangeValidator(min, max),
): RangeField {
  return { defaultValue, min, max, step, validator, parse: parseNumberOrText };
}

export function createIntegerField(defaultValue: number, min: number, max: number): RangeField {
  return createRangeField(defaultValue, min, max, 1, createIntegerRangeValidator(min, max));
}

export function createDiscreteSliderField(
  defaultValue: number,
  stops: readonly number[],
  validator: Validator,
): DiscreteSliderField {
  return { defaultValue, stops, validator, parse: parseNumberOrText };
}

/** Creates an array field. In text, items are separated by commas or spaces. */
export function createListField<Item>(
  defaultValue: Item[],
  itemValidator: Validator,
  minLength: number,
  maxLength: number,
): Field<readonly Item[]> {
  return {
    defaultValue: Object.freeze(defaultValue),
    validator: createValidator(
      [
        `a list of ${minLength} to ${maxLength} items, each ${itemValidator.expected[0]}`,
        `含 ${minLength} 到 ${maxLength} 项的列表，每一项都是${itemValidator.expected[1]}`,
      ],
      (value) =>
        Array.isArray(value) &&
        value.length >= minLength &&
        value.length <= maxLength &&
        [...value].every(itemValidator.isValid),
    ),
    parse: (text) => text.match(/[^\s,，、]+/g)?.map(parseNumberOrText) ?? [],
  };
}

export function createTextField(defaultValue: string, validator: Validator): Field<string> {
  return { defaultValue, validator, parse: String };
}

/** Rounds `value` to the nearest multiple of `step` and clamps it to [min, max]. */
export function roundToStep(value: number, { min, max, step }: RangeField): number {
  return Number(Math.min(max, Math.max(min, Math.round(value / step) * step)).toFixed(6));
}
