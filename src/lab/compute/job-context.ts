/** The second parameter of every job. */
export interface JobContext<Result> {
  signal: AbortSignal;
  /** Reports `progress` in [0, 1] and, optionally, a `partial` result. */
  reportProgress(progress: number, partial?: Result): void;
}

/** Makes results bit-identical in Node and in every browser, so a shared URL reproduces them. */
export const REPRODUCIBLE = { reproducible: true } as const;
