import type { Table } from './types.ts';

/** The shape of the image in each row. Pixels are row-major, and channels are interleaved. */
export interface ImageShape {
  height: number;
  width: number;
  channels: number;
}

const CHANNEL_COUNTS = [1, 3, 4];

/** Returns undefined unless `table` is an array of shape (n, h, w) or (n, h, w, c) whose columns are all features. */
export function getImageShape({ shape = [], features, columns }: Table): ImageShape | undefined {
  const [, height, width, channels = 1] = shape;
  const hasImageAxes = (shape.length === 3 || shape.length === 4) && CHANNEL_COUNTS.includes(channels);
  return hasImageAxes && features.length === columns.length ? { height, width, channels } : undefined;
}
