import { colors } from './theme.ts';

export interface HeatMapData {
  rows: number;
  cols: number;
  data: ArrayLike<number>;
}

/** All cells of one sign and opacity level, as an SVG path of unit squares. */
export interface CellPath {
  path: string;
  fill: string;
  opacity: number;
}

const OPACITY_LEVEL_COUNT = 24;
const MAX_CELLS_PER_SIDE = 100;

export function findMaxMagnitude(values: ArrayLike<number>): number {
  let maxMagnitude = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > maxMagnitude) maxMagnitude = Math.abs(values[i]);
  return maxMagnitude;
}

/** Max-pools a square matrix by magnitude to at most `MAX_CELLS_PER_SIDE` columns, which preserves isolated large entries. */
export function downsampleByMagnitude(matrix: HeatMapData): HeatMapData {
  const blockSize = Math.ceil(matrix.cols / MAX_CELLS_PER_SIDE);
  if (blockSize <= 1) return matrix;
  const order = Math.ceil(matrix.cols / blockSize);
  const data = new Float64Array(order * order);
  for (let i = 0; i < matrix.rows; i++) {
    for (let j = 0; j < matrix.cols; j++) {
      const cellIndex = Math.floor(i / blockSize) * order + Math.floor(j / blockSize);
      const value = matrix.data[i * matrix.cols + j];
      if (Math.abs(value) > Math.abs(data[cellIndex])) data[cellIndex] = value;
    }
  }
  return { rows: order, cols: order, data };
}

/**
 * Encodes each cell's sign as hue and its magnitude as opacity, which is 1 at `limit`. A few dozen paths render much
 * faster than thousands of rectangles and, unlike a bitmap, can use the theme's CSS colours.
 */
export function createCellPaths({ rows, cols, data }: HeatMapData, limit: number): CellPath[] {
  const paths = new Map<number, string>();
  for (let i = 0; i < rows * cols; i++) {
    const level =
      Math.sign(data[i]) * Math.min(OPACITY_LEVEL_COUNT, Math.round((Math.abs(data[i]) / limit) * OPACITY_LEVEL_COUNT));
    if (level) paths.set(level, `${paths.get(level) ?? ''}M${i % cols} ${Math.floor(i / cols)}h1v1h-1z`);
  }
  return Array.from(paths, ([level, path]) => ({
    path,
    fill: level > 0 ? colors.positive : colors.negative,
    opacity: Number((Math.abs(level) / OPACITY_LEVEL_COUNT).toFixed(3)),
  }));
}
