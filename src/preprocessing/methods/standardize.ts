import { poolChannels } from '../statistics/channels.ts';
import { getCorrectedStd } from '../statistics/column-statistics.ts';
import { getDegreesOfFreedom } from '../statistics/moments.ts';
import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';
import { type ChannelsOption, createChannelsSchema, createDdofSchema, type DdofOption } from './shared-options.ts';

/** (x − mean)/standard deviation. A constant column is left unscaled. */
export const standardize: MethodDefinition<DdofOption & ChannelsOption> = {
  family: 'scaler',
  createSchema: () => ({ ...createDdofSchema(), ...createChannelsSchema() }),
  fit(step, statistics) {
    const pooled = poolChannels(statistics, step.channels);
    const scale = getCorrectedStd(pooled, getDegreesOfFreedom(pooled.rowCount, step.ddof ?? 0));
    for (let j = 0; j < scale.length; j++) scale[j] ||= 1;
    return createScalerStage(step, statistics, { mean: pooled.mean, scale });
  },
};
