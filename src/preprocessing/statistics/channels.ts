/** Pools per-column statistics into per-channel statistics, for images whose channels are interleaved. */
import { createError } from '../errors.ts';
import { generateArray, hypot, norm } from '../vectors.ts';
import { type ColumnStatistics, isWithinRounding } from './column-statistics.ts';

export type PooledStatistics = Pick<ColumnStatistics, 'rowCount' | 'mean' | 'std'>;

/**
 * Returns, for each column j, the mean and standard deviation of all values in channel j mod `channels`, and their
 * count as `rowCount`. If `channels` is undefined, each column is its own channel.
 */
export function poolChannels(statistics: ColumnStatistics, channels?: number): PooledStatistics {
  if (channels === undefined) return statistics;
  const { rowCount, mean, std } = statistics;
  const width = mean.length;
  if (width % channels !== 0) throw createError('channelsDoNotDivideWidth', { caller: 'fit', channels, width });
  const pixelCount = width / channels;
  const pooled = Array.from({ length: channels }, (_, channel) => {
    const means = generateArray(pixelCount, (pixel) => mean[pixel * channels + channel]);
    // Summing offsets from the first mean is exact for a constant channel.
    const channelMean = means[0] + means.reduce((sum, value) => sum + (value - means[0]) / pixelCount, 0);
    const columnRms = means.map((value, pixel) => {
      const isSameMean = isWithinRounding(Math.min(value, channelMean), Math.max(value, channelMean), 0);
      return hypot(std[pixel * channels + channel], isSameMean ? 0 : value - channelMean);
    });
    return { mean: channelMean, std: norm(columnRms) / Math.sqrt(pixelCount) };
  });
  return {
    rowCount: rowCount * pixelCount,
    mean: generateArray(width, (j) => pooled[j % channels].mean),
    std: generateArray(width, (j) => pooled[j % channels].std),
  };
}
