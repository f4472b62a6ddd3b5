/** Options shared by several methods. */
import {
  createEnumValidator,
  createIntegerValidator,
  createNumberValidator,
  createUnionValidator,
  nonNegativeNumberValidator,
  type OptionSchema,
} from '../../utils/validation.ts';

export interface DdofOption {
  /** Variances divide by rows − ddof. The default is 0 for `standardize` and `ica`, and 1 for the others. */
  ddof?: number;
}

export interface ChannelsOption {
  /** Pools the statistics of the columns in each channel. Column j is in channel j mod `channels`. */
  channels?: number;
}

export interface ComponentsOption {
  /** The principal components to retain: a count, or an explained variance ratio in (0, 1) to exceed. */
  components?: number;
}

export interface RegularizationOptions extends DdofOption {
  /** Added to every eigenvalue. The default is 0, because it has the units of the variances. */
  epsilon?: number;
  /** Shrinkage intensity in [0, 1] toward a multiple of the identity. `'auto'` uses the Ledoit–Wolf estimate. */
  shrinkage?: number | 'auto';
}

export type WhiteningOptions = ComponentsOption & RegularizationOptions;

export function createDdofSchema(): OptionSchema<DdofOption> {
  return { ddof: createIntegerValidator(0) };
}

export function createChannelsSchema(): OptionSchema<ChannelsOption> {
  return { channels: createIntegerValidator(1) };
}

export function createComponentsSchema(): OptionSchema<ComponentsOption> {
  const fractionValidator = createNumberValidator(
    ['a fraction in (0, 1)', '区间 (0, 1) 内的小数'],
    (value) => value > 0 && value < 1,
  );
  return { components: createUnionValidator(createIntegerValidator(1), fractionValidator) };
}

export function createRegularizationSchema(): OptionSchema<RegularizationOptions> {
  const unitIntervalValidator = createNumberValidator(
    ['a number in [0, 1]', '区间 [0, 1] 内的数'],
    (value) => value >= 0 && value <= 1,
  );
  return {
    epsilon: nonNegativeNumberValidator,
    shrinkage: createUnionValidator(unitIntervalValidator, createEnumValidator(['auto'])),
    ...createDdofSchema(),
  };
}

export function createWhiteningSchema(): OptionSchema<WhiteningOptions> {
  return { ...createComponentsSchema(), ...createRegularizationSchema() };
}
