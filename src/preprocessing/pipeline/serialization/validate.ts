/** Validates the fields of a saved `Preprocessor`. Each function throws BAD_FILE, naming the saved key. */

import { isCategorical } from '../../../data/typed-rows.ts';
import {
  createFiniteArrayValidator,
  createOptionalValidator,
  validateSavedFields,
} from '../../../utils/serialization.ts';
import {
  booleanValidator,
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createNumberValidator,
  createValidator,
  nonNegativeNumberValidator,
  objectValidator,
  positiveNumberValidator,
  stringValidator,
  type Validator,
} from '../../../utils/validation.ts';
import { PREPROCESSOR_FORMAT, type SavedBasis, type SavedPreprocessor, type SavedStage } from './saved-format.ts';
import {
  absentValidator,
  createColumnIndicesValidator,
  createLengthValidator,
  createSortedSegmentsValidator,
} from './validators.ts';

export function validateFields(fields: unknown, schema: Record<string, Validator>): void {
  validateSavedFields(PREPROCESSOR_FORMAT, fields, schema);
}

export function validateInputSchema(saved: SavedPreprocessor): void {
  const { inputWidth, columns, forms } = saved;
  validateFields(saved, {
    inputWidth: createIntegerValidator(1),
    columns: createOptionalValidator(createLengthValidator(inputWidth, createArrayValidator(stringValidator))),
    forms: createOptionalValidator(createLengthValidator(inputWidth, createArrayValidator(objectValidator))),
    reproducible: createOptionalValidator(booleanValidator),
    singlePrecision: createOptionalValidator(booleanValidator),
  });
  for (const [j, form] of forms?.entries() ?? []) {
    validateFields(form, {
      name: createValidator(
        [`equal to columns[${j}]`, `与 columns[${j}] 相同的名称`],
        (name) => columns !== undefined && name === columns[j],
      ),
      kind: createEnumValidator(['number', 'date', 'text', 'boolean']),
      unit: createOptionalValidator(stringValidator),
      missingCodes: createOptionalValidator(createArrayValidator(stringValidator, 0)),
      literal: createOptionalValidator(booleanValidator),
      decimal: createOptionalValidator(createEnumValidator(['.', ','])),
      dateOrder: createOptionalValidator(createEnumValidator(['ymd', 'dmy', 'mdy'])),
    });
  }
}

/** `saved` must have passed `validateInputSchema`. */
export function validateEncoding(saved: SavedPreprocessor): void {
  const { inputWidth, encoding, forms } = saved;
  validateFields(saved, {
    encoding: createOptionalValidator(createLengthValidator(inputWidth, createArrayValidator(objectValidator))),
  });
  const timeValidator = createNumberValidator(['a timestamp', '时间戳'], () => true);
  const schemas = {
    number: {},
    blank: {},
    date: {
      first: timeValidator,
      last: timeValidator,
      cycles: createArrayValidator(createEnumValidator(['day', 'week', 'year']), 0),
    },
    category: {
      values: createArrayValidator(stringValidator, 0),
      matchesVariants: createOptionalValidator(booleanValidator),
      rare: booleanValidator,
      rareHashes: createOptionalValidator(createArrayValidator(createIntegerValidator(0), 0)),
      flagged: booleanValidator,
      targetEncoding: createOptionalValidator(objectValidator),
    },
  };
  for (const encoder of encoding ?? []) {
    validateFields(encoder, { kind: createEnumValidator(Object.keys(schemas)), ...schemas[encoder.kind] });
    if (encoder.kind !== 'category' || !encoder.targetEncoding) continue;
    const { targetEncoding } = encoder;
    validateFields(targetEncoding, { values: schemas.category.values, width: createIntegerValidator(1) });
    validateFields(targetEncoding, {
      table: createFiniteArrayValidator((targetEncoding.values.length + 1) * targetEncoding.width),
    });
  }
  const matchesForms = (encoding ?? forms ?? []).every(
    (_, j) => (encoding?.[j].kind === 'category') === (forms !== undefined && isCategorical(forms[j])),
  );
  validateFields(saved, {
    encoding: createValidator(
      ['of kind "category" for exactly the text and boolean columns', '仅对文本列和布尔列使用 category 的编码'],
      () => matchesForms,
    ),
  });
}

/** `width` is the column count after encoding. */
export function validateImputation(
  saved: Pick<SavedPreprocessor, 'fill' | 'missing' | 'flagged'>,
  width: number,
): void {
  validateInputWidth(width);
  validateFields(saved, {
    missing: createEnumValidator(['mean', 'median']),
    fill: createFiniteArrayValidator(width),
    flagged: createColumnIndicesValidator(width),
  });
}

/** `inputWidth` counts all input columns of `stage`, including those that it does not select. */
export function validateStage(stage: SavedStage, inputWidth: number): void {
  const width = stage.columns?.length ?? inputWidth;
  validateFields(stage, {
    kind: createEnumValidator(['affine', 'clip', 'normal-scores', 'power', 'ramps', 'row-standardize', 'unit-length']),
    method: stringValidator,
    columns: createOptionalValidator(createColumnIndicesValidator(inputWidth, 1)),
    rms: createOptionalValidator(positiveNumberValidator),
    constantColumns: createColumnIndicesValidator(width),
  });
  validateInputWidth(inputWidth);
  const vectorValidator = createFiniteArrayValidator(width);
  const scaleValidator = createFiniteArrayValidator(width, positiveNumberValidator);
  switch (stage.kind) {
    case 'affine':
      validateFields(stage, {
        mean: vectorValidator,
        scale: createOptionalValidator(scaleValidator),
        divides: createOptionalValidator(booleanValidator),
      });
      if (stage.basis !== undefined) validateBasis(stage.basis, width);
      break;
    case 'clip':
      validateFields(stage, { lower: vectorValidator, upper: vectorValidator });
      validateFields(stage, {
        upper: createValidator(['at least lower in each column', '每一列都不小于 lower 的数组'], () =>
          stage.upper.every((bound, j) => bound >= stage.lower[j]),
        ),
      });
      break;
    case 'normal-scores': {
      const knotCount = Math.ceil(stage.knots?.length / width) || 1;
      validateFields(stage, { knots: createSortedSegmentsValidator(knotCount * width, knotCount) });
      break;
    }
    case 'power':
      validateFields(stage, {
        lambdas: vectorValidator,
        origins: vectorValidator,
        mean: vectorValidator,
        scale: scaleValidator,
        min: createOptionalValidator(vectorValidator),
        max: createOptionalValidator(vectorValidator),
      });
      break;
    case 'ramps':
      validateFields(stage, { edges: createLengthValidator(width, createArrayValidator(objectValidator)) });
      for (const edges of stage.edges) {
        validateFields({ edges }, { edges: createSortedSegmentsValidator(edges.length || 1, edges.length) });
      }
      break;
  }
}

/** An earlier stage may have no output columns, and then no stage can follow it. */
function validateInputWidth(width: number): void {
  validateFields({ width }, { width: createIntegerValidator(1) });
}

/** `basis` may be any JSON value at this point, including null. */
function validateBasis(basis: SavedBasis, width: number): void {
  const axisCount = Math.min(Math.floor(basis?.axes?.length / width) || 0, width);
  const matrixValidator = createFiniteArrayValidator(axisCount * width);
  const vectorValidator = createFiniteArrayValidator(axisCount);
  const pivotsValidator = createLengthValidator(axisCount, createColumnIndicesValidator(width));
  validateFields(basis, {
    rank:
      basis?.nullDivisor === undefined ? createOptionalValidator(createIntegerValidator(0)) : createIntegerValidator(0),
    unresolved: createOptionalValidator(createIntegerValidator(1)),
    axes: matrixValidator,
    projectors: createOptionalValidator(matrixValidator),
    divisors: createOptionalValidator(createFiniteArrayValidator(axisCount, positiveNumberValidator)),
    refinement: createOptionalValidator(objectValidator),
    turnsBack: createOptionalValidator(booleanValidator),
    nullDivisor:
      basis?.turnsBack && !basis.refinement ? createOptionalValidator(positiveNumberValidator) : absentValidator,
    pivots: basis?.turnsBack ? absentValidator : createOptionalValidator(pivotsValidator),
    deviations: createOptionalValidator(vectorValidator),
    shares: createOptionalValidator(vectorValidator),
    shrinkage: createOptionalValidator(nonNegativeNumberValidator),
    convergence: basis?.refinement && basis.divisors ? createOptionalValidator(objectValidator) : absentValidator,
  });
  if (basis.convergence) {
    validateFields(basis.convergence, { iterations: createIntegerValidator(1), converged: booleanValidator });
  }
  if (!basis.refinement) return;
  const squareValidator = createFiniteArrayValidator(axisCount * axisCount);
  validateFields(basis.refinement, { mean: vectorValidator, matrix: squareValidator, inverse: squareValidator });
}
