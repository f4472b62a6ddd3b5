import { createTimingJob } from '../jobs/timer.ts';
import { loadLapack, MAX_ORDER } from './lapack.ts';

export default createTimingJob(async () => ({ maxColumnCount: MAX_ORDER, ...(await loadLapack()) }));
