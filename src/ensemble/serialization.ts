import { FrozenMlp } from '../nn/frozen-mlp.ts';
import { Preprocessor } from '../preprocessing/index.ts';
import {
  createCorruptDataError,
  createOptionalValidator,
  deserialize,
  type Saved,
  type SavedFormat,
  serialize,
  validateSavedFields,
} from '../utils/serialization.ts';
import {
  booleanValidator,
  createArrayValidator,
  createIntegerValidator,
  createNumberValidator,
  createUnionValidator,
  objectValidator,
  stringValidator,
} from '../utils/validation.ts';
import type { Ensemble } from './ensemble.ts';

const PREDICTOR_FORMAT: SavedFormat = { kind: 'Predictor', version: 2 };

/** The body of a saved Predictor, as docs/saved-formats.md specifies. Each nested `Saved` has its own envelope. */
interface SavedPredictor {
  label: string;
  classes: readonly (string | number | boolean)[];
  classSizes: readonly number[];
  balanced: boolean;
  trainingColumns: readonly string[];
  matrixColumns: readonly string[];
  report: unknown;
  target?: Saved;
  /** Absent in version 1. */
  outputRange?: readonly [lower: number, upper: number];
  members: { preprocessor: Saved; networks: Saved[] }[];
}

export function serializeEnsemble(ensemble: Ensemble, report: unknown): Saved {
  return serialize(PREDICTOR_FORMAT, {
    label: ensemble.label,
    classes: ensemble.classes,
    classSizes: ensemble.classSizes,
    balanced: ensemble.balanced,
    trainingColumns: ensemble.trainingColumns,
    matrixColumns: ensemble.matrixColumns,
    report,
    target: ensemble.target?.toJSON(),
    outputRange: ensemble.outputRange,
    members: ensemble.members.map((member) => ({
      preprocessor: member.preprocessor.toJSON(),
      networks: member.networks.map((network) => network.toJSON()),
    })),
  } satisfies SavedPredictor);
}

function validateConsistency({ classes, classSizes, target, outputRange, members }: Ensemble): void {
  const inputKinds = new Set(members.map(({ preprocessor }) => preprocessor.forms?.map(({ kind }) => kind).join()));
  const hasValidRange = !outputRange || (target && outputRange.length === 2 && outputRange[0] <= outputRange[1]);
  const hasMatchingWidths = members.every(
    ({ preprocessor: { forms, outputWidth }, networks }) =>
      forms && networks.every(({ layers }) => layers[0] === outputWidth && layers.at(-1) === (classes.length || 1)),
  );
  const hasValidTarget = classes.length > 0 ? !target : target?.inputWidth === 1;
  if (
    !hasMatchingWidths ||
    !hasValidTarget ||
    !hasValidRange ||
    inputKinds.size > 1 ||
    classSizes.length !== classes.length
  )
    throw createCorruptDataError(PREDICTOR_FORMAT, [
      'the classes, target, preprocessors and networks are inconsistent',
      '类别、目标、预处理器与网络互不一致',
    ]);
}

export function deserializeEnsemble(json: unknown): { ensemble: Ensemble; report: unknown } {
  const body = deserialize<SavedPredictor>(PREDICTOR_FORMAT, json);
  const numberValidator = createNumberValidator(['a number', '数字'], () => true);
  validateSavedFields(PREDICTOR_FORMAT, body, {
    label: stringValidator,
    classes: createArrayValidator(createUnionValidator(stringValidator, booleanValidator, numberValidator), 0),
    classSizes: createArrayValidator(createIntegerValidator(0), 0),
    balanced: booleanValidator,
    target: createOptionalValidator(objectValidator),
    outputRange: createOptionalValidator(createArrayValidator(numberValidator)),
    trainingColumns: createArrayValidator(stringValidator),
    matrixColumns: createArrayValidator(stringValidator, 0),
    members: createArrayValidator(objectValidator),
  });
  for (const member of body.members)
    validateSavedFields(PREDICTOR_FORMAT, member, {
      preprocessor: objectValidator,
      networks: createArrayValidator(objectValidator),
    });
  const ensemble: Ensemble = {
    label: body.label,
    classes: body.classes,
    classSizes: body.classSizes,
    balanced: body.balanced,
    trainingColumns: body.trainingColumns,
    matrixColumns: body.matrixColumns,
    target: body.target && Preprocessor.fromJSON(body.target),
    outputRange: body.outputRange,
    members: body.members.map((member) => ({
      preprocessor: Preprocessor.fromJSON(member.preprocessor),
      networks: member.networks.map((network) => FrozenMlp.fromJSON(network)),
    })),
  };
  validateConsistency(ensemble);
  return { ensemble, report: body.report };
}
