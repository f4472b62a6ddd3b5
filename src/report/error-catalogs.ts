import { analysisErrors } from '../analysis/errors.ts';
import { dataErrors } from '../data/errors.ts';
import { ensembleErrors } from '../ensemble/errors.ts';
import { ioErrors } from '../io/errors.ts';
import { lessonErrors } from '../lesson/errors.ts';
import { linalgErrors } from '../linalg/errors.ts';
import { solverErrors } from '../linalg/solver-errors.ts';
import { metricsErrors } from '../metrics/errors.ts';
import { modelSelectionErrors } from '../model-selection/errors.ts';
import { nnErrors } from '../nn/errors.ts';
import { onnxErrors } from '../onnx/errors.ts';
import { preprocessingErrors } from '../preprocessing/errors.ts';
import { transformErrors } from '../preprocessing/transform-errors.ts';
import { runtimeErrors } from '../runtime/errors.ts';
import type { ErrorCatalog } from '../utils/error-catalog.ts';
import { commonErrors } from '../utils/errors.ts';

/** The catalog of every layer below the front ends. */
export const libraryCatalogs: readonly ErrorCatalog[] = [
  commonErrors,
  runtimeErrors,
  linalgErrors,
  solverErrors,
  dataErrors,
  nnErrors,
  preprocessingErrors,
  transformErrors,
  ioErrors,
  metricsErrors,
  ensembleErrors,
  modelSelectionErrors,
  analysisErrors,
  onnxErrors,
  lessonErrors,
];
