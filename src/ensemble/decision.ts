/** Decision rules, which convert class probabilities to class indices. */
import type { Matrix } from '../linalg/matrix.ts';
import { argmaxRows } from '../utils/argmax.ts';
import {
  createNumberValidator,
  createValidator,
  defineOptionSchema,
  type OptionSchema,
  type Validator,
} from '../utils/validation.ts';
import type { Ensemble, Label } from './ensemble.ts';
import { createError } from './errors.ts';

/** For a model with two classes. */
export interface DecisionOptions {
  /** The class to which `threshold` applies. It may be omitted if the classes are false and true, or 0 and 1. */
  positive?: Label;
  /** Predicts `positive` if its probability is at least this value. It overrides `balanced`. */
  threshold?: number;
}

export type DecisionRule = (probabilities: Matrix) => Int32Array;

export const thresholdValidator: Validator = /* @__PURE__ */ createNumberValidator(
  ['a number in [0, 1]', '区间 [0, 1] 内的数'],
  (value) => value >= 0 && value <= 1,
);

export const decisionOptionSchema: OptionSchema<DecisionOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  positive: createValidator(['a class label', '类别标签'], (value) =>
    ['string', 'number', 'boolean'].includes(typeof value),
  ),
  threshold: thresholdValidator,
}));

/** Equates the spellings of one number ("1.0" and 1) or one boolean ("TRUE" and true). */
function getCanonicalLabel(label: Label): string {
  const text = String(label);
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  const isExactNumber = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Math.abs(Number(text)) < 2 ** 53;
  return isExactNumber ? String(Number(text)) : text;
}

/** Returns a function that maps a label to its index in `classes`: by its text, or else by an unambiguous value. */
export function createClassMatcher(classes: readonly Label[]): (label: Label) => number | undefined {
  const indexByText = new Map(classes.map((label, index) => [String(label), index]));
  const indicesByValue = Map.groupBy(classes.keys(), (index) => getCanonicalLabel(classes[index]));
  return (label) => {
    const indices = indicesByValue.get(getCanonicalLabel(label));
    return indexByText.get(String(label)) ?? (indices?.length === 1 ? indices[0] : undefined);
  };
}

/** Returns the index of the positive class, or undefined if `options` need none. */
export function resolvePositiveIndex(
  { classes }: Ensemble,
  { positive, threshold }: DecisionOptions,
  caller: string,
): number | undefined {
  if (positive === undefined && threshold === undefined) return undefined;
  if (classes.length !== 2) throw createError('thresholdRequiresTwoClasses', { caller, classCount: classes.length });
  const names = classes.map(String);
  if (positive === undefined) {
    if (['0,1', 'false,true'].includes(classes.map(getCanonicalLabel).join())) return 1;
    throw createError('positiveClassRequired', { caller, classes: names });
  }
  const index = createClassMatcher(classes)(positive);
  if (index === undefined)
    throw createError('unknownPositiveClass', { caller, positive: String(positive), classes: names });
  return index;
}

export function createDecisionRule(ensemble: Ensemble, options: DecisionOptions, caller: string): DecisionRule {
  const { threshold } = options;
  const positiveIndex = resolvePositiveIndex(ensemble, options, caller);
  if (positiveIndex === undefined || threshold === undefined)
    return (probabilities) => argmaxRows(probabilities, ensemble.balanced ? ensemble.classSizes : undefined);
  return ({ rows, data }) =>
    new Int32Array(rows).map((_, i) => (data[2 * i + positiveIndex] >= threshold ? positiveIndex : 1 - positiveIndex));
}
