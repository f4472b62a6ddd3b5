import type { JobContext } from '../../compute/job-context.ts';
import { type Diagnosis, diagnoseTraining } from '../../diagnosis/diagnose-training.ts';
import type { TrainingDiagnostics } from '../../diagnosis/hypotheses.ts';
import type { Settings } from '../../settings.ts';
import { type NetworkMetrics, type NetworkVisualization, PlaygroundRun } from './playground-run.ts';
import { createDataset, createPlotPaths } from './points.ts';

export interface PlaygroundResult {
  epoch: number;
  /** Networks A and B, in that order. */
  networks: NetworkMetrics[];
  /** One per network. Defined once training has stopped. */
  diagnoses?: (Diagnosis | null)[];
}

export interface PlaygroundState extends PlaygroundResult {
  pointPaths: Record<Settings['shown'], string[]>;
  visualizations: NetworkVisualization[];
  evidence: TrainingDiagnostics[];
}

export interface PlaygroundRequest {
  /** Equal for settings that produce identical networks. */
  settingsKey: string;
  settings: Settings;
  epoch: number;
}

/** The networks persist between calls. They are reinitialized when `settingsKey` changes or `epoch` decreases. */
export function createPlaygroundJobs(): { trainToEpoch(request: PlaygroundRequest): PlaygroundState } {
  let state:
    | { settingsKey: string; epoch: number; pointPaths: PlaygroundState['pointPaths']; runs: PlaygroundRun[] }
    | undefined;
  return {
    trainToEpoch({ settingsKey, settings, epoch }: PlaygroundRequest): PlaygroundState {
      if (state?.settingsKey !== settingsKey || epoch < state.epoch) {
        const dataset = createDataset(settings);
        const [train, test] = [dataset.train, dataset.test].map(({ x, y }) => createPlotPaths(x, y));
        const runs = [settings.inputA, settings.inputB].map((input) => new PlaygroundRun(input, dataset, settings));
        state = { settingsKey, epoch, pointPaths: { train, test }, runs };
      }
      state.epoch = epoch;
      const visualizations = state.runs.map((run) => run.trainToEpoch(epoch));
      return {
        epoch,
        networks: state.runs.map(({ metrics }) => structuredClone(metrics)),
        pointPaths: state.pointPaths,
        visualizations,
        evidence: state.runs.map(({ monitor }) => structuredClone(monitor.getEvidence())),
      };
    },
  };
}

/** Diagnoses the networks that `evidence` describes, which were trained up to `settings.epoch`. */
export function diagnosePlayground(
  { settings, evidence }: { settings: Settings; evidence: TrainingDiagnostics[] },
  { signal }: JobContext<unknown>,
): Promise<(Diagnosis | null)[]> {
  const dataset = createDataset(settings);
  return Array.fromAsync([settings.inputA, settings.inputB], (input, i) =>
    diagnoseTraining(evidence[i], {
      duration: settings.epoch,
      startTrial: ({ standardize, ...changes }) =>
        new PlaygroundRun(standardize ? 'standardize' : input, dataset, { ...settings, ...changes }).monitor,
      signal,
    }),
  );
}
