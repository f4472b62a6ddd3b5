/** The schema of all settings, shared by the controls, the `settings` attribute and the page's URL. */

import { ACTIVATIONS, OPTIMIZERS } from '../nn/options.ts';
import { positiveNumberValidator, validateOption } from '../utils/validation.ts';
import { createError } from './errors.ts';
import {
  createChoiceField,
  createDiscreteSliderField,
  createIntegerField,
  createIntegerRangeValidator,
  createRangeField,
  createRangeValidator,
} from './fields.ts';
import { cloudFields } from './sections/cloud/settings.ts';
import { layersFields } from './sections/layers/settings.ts';
import { pixelsFields } from './sections/pixels/settings.ts';
import { playgroundFields, TRAINING_SETTING_NAMES } from './sections/playground/settings.ts';
import { raceFields } from './sections/race/settings.ts';
import { trapsFields } from './sections/traps/settings.ts';

const CALLER = 'sphering-lab';

/** Settings shared by several sections, followed by section-specific settings. */
export const fields = {
  seed: createIntegerField(1, 0, 999_999),
  seeds: createDiscreteSliderField(5, [3, 5, 8, 12], createIntegerRangeValidator(2, 50)),
  epsilon: createDiscreteSliderField(1e-6, [0, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 1], createRangeValidator(0, 1e6)),
  components: createRangeField(32, 1, 64, 1, createIntegerRangeValidator(1, 4096)),
  skew: createDiscreteSliderField(1, [1, 2, 5, 10, 25, 50, 100], createRangeValidator(1e-6, 1e6)),
  activation: createChoiceField('tanh', ACTIVATIONS),
  optimizer: createChoiceField('sgd', OPTIMIZERS),
  rate: createDiscreteSliderField(0.1, [0.001, 0.005, 0.02, 0.1, 0.5, 2], positiveNumberValidator),
  ...cloudFields,
  ...pixelsFields,
  ...raceFields,
  ...trapsFields,
  ...playgroundFields,
  ...layersFields,
};

export type Settings = { [Name in keyof typeof fields]: (typeof fields)[Name]['defaultValue'] };
export type SettingName = keyof Settings;

export const settingNames = Object.keys(fields) as SettingName[];
export const defaultSettings = Object.fromEntries(
  settingNames.map((name) => [name, fields[name].defaultValue]),
) as Settings;

export type SectionName = 'cloud' | 'pixels' | 'race' | 'sweep' | 'traps' | 'playground' | 'layers' | 'data' | 'speed';
/** Settings that apply to one section, such as `race.rate`. */
type ScopedSettings = { [Name in SettingName as `${SectionName}.${Name}`]?: Settings[Name] };
/** The value of the element's `settings` property. */
export type LabSettings = Settings & ScopedSettings;

/** The settings that each section reads. */
export const SECTION_SETTING_NAMES = {
  cloud: ['seed', ...Object.keys(cloudFields)],
  pixels: ['seed', 'method', 'components', 'epsilon', 'skew'],
  race: ['seed', 'components', 'epsilon', 'skew', 'lanes', 'layers', 'activation', 'optimizer', 'rate', 'step'],
  sweep: ['seed', 'seeds', 'epsilon', 'skew'],
  traps: ['seed', 'seeds', 'trap'],
  playground: [...TRAINING_SETTING_NAMES, 'shown', 'epoch'],
  layers: ['seed', 'seeds', 'activation', 'init', 'normalization', 'optimizer', 'rate', ...Object.keys(layersFields)],
  data: ['seed'],
  speed: [],
} as Record<SectionName, SettingName[]>;

/** Returns the setting that `key` names, with or without a section's scope, or undefined if that section lacks it. */
function getUnscopedName(key: string): string | undefined {
  const [section, name, ...rest] = key.split('.') as [SectionName, SettingName?];
  if (name === undefined) return key;
  const isValid =
    rest.length === 0 && Object.hasOwn(SECTION_SETTING_NAMES, section) && SECTION_SETTING_NAMES[section].includes(name);
  return isValid ? name : undefined;
}

/** Parses and validates `source`. An invalid entry is omitted from `settings` and reported in `errors`. */
export function readSettings(source: string | Partial<LabSettings>): {
  settings: Partial<LabSettings>;
  errors: Error[];
} {
  const settings: Record<string, unknown> = {};
  const errors: Error[] = [];
  for (const [name, rawValue] of typeof source === 'string' ? new URLSearchParams(source) : Object.entries(source)) {
    try {
      const unscopedName = getUnscopedName(name) ?? '';
      if (!Object.hasOwn(fields, unscopedName)) {
        throw createError('unknownSetting', { caller: CALLER, setting: name, validSettings: settingNames });
      }
      const { parse, validator } = fields[unscopedName as SettingName];
      const value = typeof rawValue === 'string' ? parse(rawValue) : rawValue;
      // Converts an invalid list to a string, so that the message includes every item.
      if (!validator.isValid(value))
        validateOption(CALLER, name, Array.isArray(value) ? String(value) : value, validator);
      settings[name] = structuredClone(value);
    } catch (error) {
      errors.push(error as Error);
    }
  }
  return { settings, errors };
}
