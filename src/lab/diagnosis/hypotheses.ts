/** The first stage of the diagnosis that all sections share: the possible reasons that a run has not converged. */
import { sum } from '../../metrics/statistics.ts';
import { fields, type Settings } from '../settings.ts';

export interface InactiveFractions {
  /** Under tanh and sigmoid, the fraction of the first hidden layer's outputs with a near-zero derivative. */
  saturated: number;
  /** Under ReLU and leaky ReLU, the largest fraction of any hidden layer's units that no training row activates. */
  dead: number;
}

export interface TrainingConfig extends Pick<Settings, 'activation' | 'optimizer' | 'rate'> {
  /** Undefined if the section has no control for it. */
  init?: Settings['init'];
  /** The number of principal components in the input, and their explained variance ratio. */
  reduction?: { components: number; varianceKept: number };
  /** The number of steps or epochs beyond which the section's controls cannot train. */
  maxDuration: number;
}

export interface TrainingDiagnostics {
  config: TrainingConfig;
  /** The training loss before training, and after each step or epoch. */
  losses: readonly number[];
  diverged: boolean;
  /** The loss of the best constant prediction. */
  baselineLoss: number;
  inputRms: number;
  initialFractions: InactiveFractions;
  fractions: InactiveFractions;
}

/** Changes to make together. */
export interface SettingsFix extends Partial<Pick<Settings, 'rate' | 'init' | 'activation' | 'components'>> {
  standardize?: true;
}

export type Cause =
  | 'diverged'
  | 'rate-too-high'
  | 'dead-units'
  | 'saturated'
  | 'too-few-components'
  | 'vanishing-gradient'
  | 'still-learning';

export interface Hypothesis {
  cause: Cause;
  /** Undefined if the run only needs to continue. */
  remedy?: SettingsFix;
}

export interface LossSummary {
  /** The mean of the last quarter of the losses. */
  recentLoss: number;
  /** Whether `recentLoss` is hardly below that of a constant prediction. */
  isStalled: boolean;
  /** The recent losses' mean excess over their running minimum, as a fraction of `recentLoss`. */
  fluctuation: number;
  /** The relative decrease of the mean loss from the third quarter to the last. */
  progress: number;
  /** The largest increase of the loss over an earlier minimum. */
  rise: { from: number; to: number };
}

/** Below this training loss, a network has fitted the training set. */
export const CONVERGED_LOSS = 0.1;
/** Smaller fractions are not reported. ReLU networks that train well also have some dead units. */
export const INACTIVE_THRESHOLDS: InactiveFractions = { saturated: 0.2, dead: 0.5 };
const MIN_VARIANCE_KEPT = 0.7;
/** Weight initialization assumes inputs with a root mean square near 1. */
const MAX_INPUT_RMS = 2;
const STALLED_LOSS_FRACTION = 0.9;
const FLUCTUATION_THRESHOLDS = { stalled: 0.01, otherwise: 0.1 };
const MIN_PROGRESS = 1e-4;
/** Standard deviations at or beyond these bounds are far from Xavier's and He's for the lab's layer widths. */
const INIT_STD_BOUNDS = { small: 0.1, large: 1 };
/** Learning rates that are stable on standardized input. */
const STABLE_RATES: Record<Settings['optimizer'], number> = { sgd: 0.1, momentum: 0.02, rmsprop: 0.005, adam: 0.005 };

const computeMean = (values: readonly number[]): number => sum(values) / values.length;

export function summarizeLosses({ losses, baselineLoss }: TrainingDiagnostics): LossSummary {
  let minLoss = Infinity;
  let rise = { from: 0, to: 0 };
  const excesses = losses.map((loss) => {
    minLoss = Math.min(minLoss, loss);
    if (loss - minLoss > rise.to - rise.from) rise = { from: minLoss, to: loss };
    return loss - minLoss;
  });
  const quarter = Math.ceil(losses.length / 4);
  const recentLoss = computeMean(losses.slice(-quarter));
  return {
    recentLoss,
    isStalled: recentLoss > STALLED_LOSS_FRACTION * baselineLoss,
    fluctuation: computeMean(excesses.slice(-quarter)) / recentLoss,
    progress: 1 - recentLoss / computeMean(losses.slice(-2 * quarter, -quarter)),
    rise,
  };
}

/** Returns whether the loss has doubled at some point, or is still fluctuating. */
export function hasLossRisen({ rise, fluctuation, isStalled }: LossSummary): boolean {
  return rise.to > 2 * rise.from || fluctuation > FLUCTUATION_THRESHOLDS[isStalled ? 'stalled' : 'otherwise'];
}

/** Returns the remedies for each kind of fault. A remedy that would change nothing is empty. */
function createSettingsFixes({
  config,
  inputRms,
}: TrainingDiagnostics): Record<'scale' | 'stability' | 'signal' | 'speed', SettingsFix[]> {
  const { activation, optimizer, rate, init } = config;
  const { stops } = fields.rate;
  const standardInit = { init: activation.endsWith('relu') ? 'he' : 'xavier' } as const;
  const scale: SettingsFix = {
    ...(inputRms > MAX_INPUT_RMS && { standardize: true }),
    ...(typeof init === 'number' && init >= INIT_STD_BOUNDS.large && standardInit),
  };
  const signal: SettingsFix = {
    ...(typeof init === 'number' && init <= INIT_STD_BOUNDS.small && standardInit),
    ...(activation === 'sigmoid' && { activation: 'tanh' }),
  };
  const stableRate = STABLE_RATES[optimizer];
  const [lowerRate, higherRate] = [stops.findLast((stop) => stop < rate), stops.find((stop) => stop > rate)];
  const withLowerRate = lowerRate ? { rate: lowerRate } : {};
  const withStableRate = rate > stableRate ? { ...scale, rate: stableRate } : scale;
  return {
    scale: [scale],
    stability: [withStableRate, withLowerRate, { ...scale, ...withLowerRate }, scale],
    signal: Object.keys(signal).length > 0 ? [signal, { ...signal, ...withStableRate }] : [],
    speed: [scale, higherRate ? { rate: higherRate } : {}],
  };
}

/** Returns the possible causes with their remedies, most likely first. A run that has converged has none. */
export function listHypotheses(evidence: TrainingDiagnostics): Hypothesis[] {
  const { config, losses, fractions } = evidence;
  const remedies = createSettingsFixes(evidence);
  const createHypotheses = (cause: Cause, isPlausible: boolean, candidates: SettingsFix[]): Hypothesis[] =>
    candidates.filter((remedy) => isPlausible && Object.keys(remedy).length > 0).map((remedy) => ({ cause, remedy }));
  if (evidence.diverged) return createHypotheses('diverged', true, remedies.stability);
  const summary = summarizeLosses(evidence);
  const { recentLoss, isStalled, progress, fluctuation } = summary;
  if (losses.length < 2 || recentLoss < CONVERGED_LOSS) return [];

  const { components = 0, varianceKept = 1 } = config.reduction ?? {};
  const hasRisen = hasLossRisen(summary);
  const isRateHigh = config.rate > STABLE_RATES[config.optimizer];
  const isSaturated = fractions.saturated >= INACTIVE_THRESHOLDS.saturated;
  const isImproving = progress > Math.max(MIN_PROGRESS, fluctuation);
  const canContinue = losses.length <= config.maxDuration;
  return [
    // Steps that are too large also saturate and kill units, so a high learning rate is the first suspect.
    ...createHypotheses('rate-too-high', hasRisen && isRateHigh && fractions.dead < 1, remedies.stability),
    ...createHypotheses(
      'dead-units',
      fractions.dead >= INACTIVE_THRESHOLDS.dead && config.init !== 0,
      remedies.stability,
    ),
    ...createHypotheses('saturated', isSaturated, isStalled ? remedies.stability : remedies.scale),
    ...createHypotheses('rate-too-high', hasRisen, remedies.stability),
    ...createHypotheses('too-few-components', varianceKept < MIN_VARIANCE_KEPT, [
      { components: Math.max(fields.components.defaultValue, 2 * components) },
    ]),
    ...createHypotheses('vanishing-gradient', isStalled, remedies.signal),
    ...(isImproving && canContinue
      ? [{ cause: 'still-learning' } as const]
      : createHypotheses('still-learning', isImproving, remedies.speed)),
  ];
}
