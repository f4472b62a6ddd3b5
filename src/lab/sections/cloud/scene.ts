/** Computes the section's state from the settings. Runs on the main thread to avoid worker startup latency. */

import { matmul } from '../../../linalg/matmul.ts';
import { type Matrix, toRows } from '../../../linalg/matrix.ts';
import { diagnose, fit } from '../../../preprocessing/index.ts';
import { Random } from '../../../runtime/random.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';
import type { Settings } from '../../settings.ts';
import {
  applyCloudTransform,
  type CloudShape,
  type CloudTransform,
  createRawTransform,
  createRotation,
  type Point,
  transformPoint,
} from './geometry.ts';
import { runGradientDescent } from './gradient-descent.ts';

export interface CloudResult {
  conditionNumber: number;
  conditionNumberWithBias: number;
  /** The number of gradient descent steps. `lossLeft` is the final loss as a fraction of the initial loss. */
  steps: number;
  lossLeft: number;
  /** The `raw` fields are the same metrics without preprocessing. */
  rawConditionNumber: number;
  rawConditionNumberWithBias: number;
  rawSteps: number;
}

export interface Scene {
  settings: Settings;
  result: CloudResult;
  unitPoints: Point[];
  pose: CloudTransform;
  path: number[][];
}

const POINT_COUNT = 140;

/** Generates random points with zero mean and identity covariance. */
function generateUnitCloud(seed: number): Point[] {
  const random = new Random(seed).deriveStream('cloud');
  const points = Array.from({ length: POINT_COUNT }, () => [random.nextNormal(), random.nextNormal()]);
  return toRows(fit(points, 'zca', REPRODUCIBLE).transform(points)) as unknown as Point[];
}

/** Fits the pose that maps `unitPoints` to `transformed`. `unitPoints` is white, so least squares is one product. */
function fitPose(unitPoints: readonly Point[], transformed: Matrix, yScale: number): CloudTransform {
  const scaledDesign = unitPoints.map(([x, y]) => [x / (POINT_COUNT - 1), y / (POINT_COUNT - 1), 1 / POINT_COUNT]);
  const coefficients = matmul(scaledDesign, transformed, { transposeA: true, ...REPRODUCIBLE }).data;
  // An eigenvector's sign is arbitrary. Choose the sign that avoids a reflection, so the transition is a rotation.
  const sign = Math.sign(coefficients[0] * coefficients[3] - coefficients[1] * coefficients[2]);
  const [a, b, c, d] = [coefficients[0], sign * coefficients[1], coefficients[2], sign * coefficients[3]];
  const angle = Math.atan2(b - c, a + d);
  return [
    ...transformPoint([a, b], createRotation(-angle)),
    transformPoint([c, d], createRotation(-angle))[1],
    angle,
    coefficients[4],
    coefficients[5],
    yScale,
  ];
}

function transformCloud(
  unitPoints: readonly Point[],
  shape: CloudShape,
  stage: Settings['stage'],
): { pose: CloudTransform; conditionNumber: number } {
  const rawPoints = applyCloudTransform(unitPoints, createRawTransform(shape));
  const dropsSecondFeature = stage === 'keep-one';
  const transformed = fit(rawPoints, dropsSecondFeature ? 'pca' : stage, REPRODUCIBLE).transform(rawPoints);
  const output = dropsSecondFeature
    ? fit(rawPoints, { method: 'pca', components: 1 }, REPRODUCIBLE).transform(rawPoints)
    : transformed;
  return {
    pose: fitPose(unitPoints, transformed, dropsSecondFeature ? 0 : 1),
    conditionNumber: diagnose(output, REPRODUCIBLE).conditionNumber,
  };
}

export function computeScene(settings: Settings): Scene {
  const unitPoints = generateUnitCloud(settings.seed);
  const [rawStage, { pose, path, ...metrics }] = (['none', settings.stage] as const).map((stage) => {
    const transformed = transformCloud(unitPoints, settings, stage);
    return { ...transformed, ...runGradientDescent(unitPoints, transformed.pose) };
  });
  const result = {
    ...metrics,
    steps: path.length - 1,
    rawConditionNumber: rawStage.conditionNumber,
    rawConditionNumberWithBias: rawStage.conditionNumberWithBias,
    rawSteps: rawStage.path.length - 1,
  };
  return { settings, result, unitPoints, pose, path };
}
