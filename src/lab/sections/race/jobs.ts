import type { Matrix } from '../../../index.ts';
import type { ImageDataset } from '../../compute/images.ts';
import { createSkewedSplit, selectSampleImages } from '../../compute/inputs.ts';
import type { JobContext } from '../../compute/job-context.ts';
import { type Diagnosis, diagnoseTraining } from '../../diagnosis/diagnose-training.ts';
import type { TrainingDiagnostics } from '../../diagnosis/hypotheses.ts';
import type { Settings } from '../../settings.ts';
import { type RunMetrics, TrainingRun } from './training-run.ts';

export interface RaceResult {
  step: number;
  standings: RunMetrics[];
  /** One per run. Defined once the race has stopped. */
  diagnoses?: (Diagnosis | null)[];
}

interface RaceJobs {
  /** Initializes the runs, and returns `SAMPLE_IMAGE_COUNT` preprocessed images for each. */
  startRace(request: { images: ImageDataset; settings: Settings }): Matrix[];
  advanceRace(steps: number): RunMetrics[];
  /** Returns the evidence of each run as it was at `step`, at which a call of `advanceRace` must have ended. */
  getRaceEvidence(step: number): TrainingDiagnostics[];
}

const SAMPLE_IMAGE_COUNT = 5;
/** These methods cancel the skew up to rounding or a rotation, so any difference from an unskewed run is noise. */
const SKEW_INVARIANT_METHODS = ['standardize', 'zca'];

export function createRaceJobs(): RaceJobs {
  let runs: TrainingRun[] = [];
  /** Undisplayed control runs on unskewed images, which measure the accuracy lost to the skew. */
  let unskewedRuns: (TrainingRun | undefined)[] = [];
  return {
    startRace({ images, settings }) {
      const [skewedSplit, unskewedSplit] = [settings.skew, 1].map((factor) =>
        createSkewedSplit(images, settings.seed, factor),
      );
      runs = settings.lanes.map((method) => new TrainingRun(method, skewedSplit, settings, images.classCount));
      unskewedRuns = settings.lanes.map((method) =>
        settings.skew === 1 || SKEW_INVARIANT_METHODS.includes(method)
          ? undefined
          : new TrainingRun(method, unskewedSplit, settings, images.classCount),
      );
      return runs.map(({ input }) => selectSampleImages({ ...skewedSplit.train, x: input }, SAMPLE_IMAGE_COUNT));
    },
    advanceRace: (steps) =>
      runs.map((run, i) => ({
        ...run.advanceSteps(steps),
        ...(unskewedRuns[i] && { unskewedAccuracy: unskewedRuns[i].advanceSteps(steps).accuracy }),
      })),
    getRaceEvidence: (step) => runs.map((run) => run.getEvidenceAt(step)),
  };
}

/** Diagnoses the runs that `evidence` describes, which were trained up to `settings.step`. */
export function diagnoseRace(
  { images, settings, evidence }: { images: ImageDataset; settings: Settings; evidence: TrainingDiagnostics[] },
  { signal }: JobContext<unknown>,
): Promise<(Diagnosis | null)[]> {
  const split = createSkewedSplit(images, settings.seed, settings.skew);
  return Array.fromAsync(settings.lanes, (method, i) =>
    diagnoseTraining(evidence[i], {
      duration: settings.step,
      startTrial: ({ standardize, ...changes }) =>
        new TrainingRun(standardize ? 'standardize' : method, split, { ...settings, ...changes }, images.classCount)
          .monitor,
      signal,
    }),
  );
}
