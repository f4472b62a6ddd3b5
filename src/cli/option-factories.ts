/** Factories for commander options with localized descriptions and validation errors. */
import { Option } from 'commander';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createEnumValidator, type Validator } from '../utils/validation.ts';
import { createError } from './errors.ts';
import { splitList } from './list-syntax.ts';
import { context } from './message-context.ts';

/** Converts numeric `text` to a number, and validates it. Other text, such as 'auto', is validated as a string. */
function parseValue({ long, flags }: Option, text: string, { isValid, expected }: Validator): string | number {
  const value = text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
  if (isValid(value)) return value;
  throw createError('invalidFlagValue', { flag: long ?? flags, expected, actual: text });
}

/** Without a `validator`, the option's value is the unparsed string. */
export function createOption(flags: string, description: LocalizedText, validator?: Validator): Option {
  const option = new Option(flags, context.translate(...description));
  return validator ? option.argParser((text) => parseValue(option, text, validator)) : option;
}

/** Creates a repeatable option whose value is a comma-separated list. Without an `itemValidator`, items are strings. */
export function createListOption(flags: string, description: LocalizedText, itemValidator?: Validator): Option {
  const option = createOption(flags, description);
  return option.argParser((text, previousItems: (string | number)[] = []) => [
    ...previousItems,
    ...splitList(text).map((item) => (itemValidator ? parseValue(option, item, itemValidator) : item)),
  ]);
}

/** Creates an option that accepts one of `choices`, which are appended to its description. */
export function createChoiceOption(
  flags: string,
  [english, chinese]: LocalizedText,
  choices: readonly string[],
): Option {
  const description: LocalizedText = [
    `${english}; choices: ${choices.join(', ')}`,
    `${chinese}；可选值：${choices.join('、')}`,
  ];
  return createOption(flags, description, createEnumValidator(choices));
}
