/** Generates, distorts and plots the playground's points. */
import {
  blobs,
  circles,
  moons,
  spirals,
  type TrainTestData,
  toCartesian,
  xor,
} from '../../../datasets/synthetic-2d.ts';
import { type Matrix, matrix, toRows } from '../../../index.ts';
import type { Settings } from '../../settings.ts';
import { createPointPaths, parsePoints } from './drawn-points.ts';

/** Both axes span [-AXIS_LIMIT, AXIS_LIMIT]. */
const AXIS_LIMIT = 1.25;
const DATASET_GENERATORS = { blobs, moons, circles, xor, spirals };

/** Converts `x` and `y` from percent of the plot size to data coordinates. */
const toPlaneCoordinates = (x: number, y: number): number[] => [(x / 50 - 1) * AXIS_LIMIT, (1 - y / 50) * AXIS_LIMIT];

/** For the 'drawn' shape, the training and test sets are both the full set of drawn points. */
export function createDataset({ shape, drawn, noise, seed }: Settings): TrainTestData {
  if (shape !== 'drawn') return DATASET_GENERATORS[shape]({ seed, noise });
  const drawnPoints = parsePoints(drawn);
  const train = {
    x: matrix(drawnPoints.map(({ x, y }) => toPlaneCoordinates(x, y))),
    y: Int32Array.from(drawnPoints, ({ label }) => label),
  };
  return { train, test: train };
}

/** Returns the cell centers of a `gridSize` × `gridSize` grid over the plot, in row-major order from the top. */
export function createGrid(gridSize: number): Matrix {
  const getCellCenter = (index: number): number => (100 * (index + 0.5)) / gridSize;
  return matrix(
    Array.from({ length: gridSize * gridSize }, (_, cellIndex) =>
      toPlaneCoordinates(getCellCenter(cellIndex % gridSize), getCellCenter(Math.floor(cellIndex / gridSize))),
    ),
  );
}

/** Scales x by `stretch`, rotates by `angle` and adds `shift`. Quadratic features are computed from the result. */
export function applyDistortion(points: Matrix, { stretch, angle, shift, features }: Settings): Matrix {
  const [cos, sin] = toCartesian(1, angle / 360);
  return matrix(
    toRows(points).map(([sourceX, sourceY]) => {
      const x = cos * stretch * sourceX - sin * sourceY + shift;
      const y = sin * stretch * sourceX + cos * sourceY + shift;
      return features === 'squares' ? [x, y, x * x, y * y, x * y] : [x, y];
    }),
  );
}

/** Returns one SVG path per class for the first two columns of `x`, on axes that span [-axisLimit, axisLimit]. */
export function createPlotPaths(x: Matrix, labels: Int32Array, axisLimit: number = AXIS_LIMIT): string[] {
  return createPointPaths(
    toRows(x).map(([planeX, planeY = 0], i) => ({
      label: labels[i],
      x: 50 + (50 * planeX) / axisLimit,
      y: 50 - (50 * planeY) / axisLimit,
    })),
  );
}
