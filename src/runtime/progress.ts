/** Lets a long synchronous computation report its progress, without a callback parameter in every function. */

export interface ProgressObserver {
  /** A pass over the rows has completed `flops` more operations, or work that takes as long. */
  onWork(flops: number): void;
  /** An eigensolver or SVD has completed about `fraction` of its time. */
  onSolverProgress(fraction: number): void;
}

let currentObserver: ProgressObserver | undefined;

/** Runs `callback`, and sends its reports to `observer`. */
export function observeProgress<Result>(observer: ProgressObserver, callback: () => Result): Result {
  const previousObserver = currentObserver;
  currentObserver = observer;
  try {
    return callback();
  } finally {
    currentObserver = previousObserver;
  }
}

export function reportWork(flops: number): void {
  currentObserver?.onWork(flops);
}

export function reportSolverProgress(fraction: number): void {
  currentObserver?.onSolverProgress(fraction);
}
