/**
 * Runs jobs: modules whose default export takes and returns plain data. Each gets a new process or page, so that no
 * library inherits another's garbage, threads or deoptimized code.
 */
export interface Host {
  name: string;
  isBrowser: boolean;
  /** Contains the job bundles and the dataset files. */
  directory: string;
  /** `jobPath` is relative to bench/ and has no extension. */
  startJob<Result>(jobPath: string, argument: unknown, nodeFlags?: string[]): Promise<JobHandle<Result>>;
  close?(): Promise<void>;
}

/** A running job. It is idle between calls and retains its state. */
export interface JobHandle<Result> extends AsyncDisposable {
  call(): Promise<Result>;
}

export async function callOnce<Result>(pendingJob: Promise<JobHandle<Result>>): Promise<Result> {
  await using job = await pendingJob;
  return await job.call();
}
