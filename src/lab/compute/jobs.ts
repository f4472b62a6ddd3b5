/** Jobs of the lab worker. The point cloud runs on the main thread, and table jobs run in table.worker.ts. */
import * as layersJobs from '../sections/layers/jobs.ts';
import { computePixelStatistics } from '../sections/pixels/jobs.ts';
import { createPlaygroundJobs, diagnosePlayground } from '../sections/playground/jobs.ts';
import { createRaceJobs, diagnoseRace } from '../sections/race/jobs.ts';
import { runBenchmarks } from '../sections/speed/jobs.ts';
import { sweepLearningRates } from '../sections/sweep/jobs.ts';
import { runPitfall } from '../sections/traps/jobs.ts';

/** Each worker creates its own registry, so jobs may store state between calls. */
export const createJobs = () => ({
  computePixelStatistics,
  ...createRaceJobs(),
  diagnoseRace,
  sweepLearningRates,
  runPitfall,
  ...createPlaygroundJobs(),
  diagnosePlayground,
  ...layersJobs,
  runBenchmarks,
});

export type LabJobs = ReturnType<typeof createJobs>;
