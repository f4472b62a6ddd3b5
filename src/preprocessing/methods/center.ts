import { poolChannels } from '../statistics/channels.ts';
import type { MethodDefinition } from './method.ts';
import { createScalerStage } from './scaler.ts';
import { type ChannelsOption, createChannelsSchema } from './shared-options.ts';

/** x − mean */
export const center: MethodDefinition<ChannelsOption> = {
  family: 'scaler',
  createSchema: createChannelsSchema,
  fit: (step, statistics) =>
    createScalerStage(step, statistics, { mean: poolChannels(statistics, step.channels).mean }),
};
