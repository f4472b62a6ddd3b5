import { functionValidator, type OptionSchema, signalValidator } from '../../utils/validation.ts';

export interface AsyncOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Receives increasing estimates of the elapsed fraction of the call's time. The last is 1. */
  onProgress?: (fraction: number) => void;
}

export const asyncOptionSchema: OptionSchema<AsyncOptions> = { signal: signalValidator, onProgress: functionValidator };

const REPORT_INTERVAL_MS = 50;
/** The speed that is assumed until one has been measured. */
const NOMINAL_FLOPS_PER_MS = 6e6;
/** The time to start a worker, and for its code to be optimized. */
const STARTUP_MS = 150;
/** The nominal speed has the weight of a measurement over this fraction of the work. */
const NOMINAL_SPEED_WEIGHT = 0.03;

/** Converts irregular reports of completed work to regular progress, by extrapolating at the measured speed. */
class ProgressMeter {
  private readonly startMs = performance.now();
  private readonly nominalMs: number;
  private completedFraction = 0;
  private completedAtMs = this.startMs;

  constructor(flops: number) {
    this.nominalMs = STARTUP_MS + flops / NOMINAL_FLOPS_PER_MS;
  }

  recordWork(completedFraction: number): void {
    if (completedFraction <= this.completedFraction) return;
    this.completedFraction = completedFraction;
    this.completedAtMs = performance.now();
  }

  estimateFraction(): number {
    const { completedFraction, completedAtMs } = this;
    const totalMs =
      (completedAtMs - this.startMs + NOMINAL_SPEED_WEIGHT * this.nominalMs) /
      (completedFraction + NOMINAL_SPEED_WEIGHT);
    const remainingFraction = 1 - completedFraction;
    const ratio = (performance.now() - completedAtMs) / (totalMs * remainingFraction);
    // Linear in `ratio` at first, and then saturating, so that a slow kernel never appears complete.
    return completedFraction + (remainingFraction * ratio) / (1 + ratio ** 4) ** 0.25;
  }
}

/**
 * Runs `task`, which costs about `flops`, and calls `options.onProgress` at regular intervals. `task` passes its
 * completed fraction to `recordWork`. Its signal also aborts if `onProgress` throws.
 */
export async function runWithProgress<Result>(
  { signal: callerSignal, onProgress }: AsyncOptions,
  flops: number,
  task: (signal: AbortSignal, recordWork: (fraction: number) => void) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, callerSignal ?? controller.signal]);
  const meter = new ProgressMeter(flops);
  let reportedFraction = -1;
  let reportedAtMs = 0;
  const reportFraction = (fraction: number): void => {
    if (signal.aborted || !(fraction > reportedFraction)) return;
    [reportedFraction, reportedAtMs] = [fraction, performance.now()];
    try {
      onProgress?.(fraction);
    } catch (error) {
      controller.abort(error);
    }
  };
  const reportEstimate = (): void => reportFraction(Math.min(meter.estimateFraction(), 0.99));

  reportFraction(0);
  signal.throwIfAborted();
  const timer = onProgress && setInterval(reportEstimate, REPORT_INTERVAL_MS);
  try {
    const result = await task(signal, (fraction) => {
      meter.recordWork(fraction);
      // Without a worker, the timer cannot fire during a computation.
      if (performance.now() - reportedAtMs > REPORT_INTERVAL_MS) reportEstimate();
    });
    signal.throwIfAborted();
    onProgress?.(1);
    return result;
  } finally {
    clearInterval(timer);
  }
}
