/** Measures the latency and the progress reports of `fitAsync` and `transformAsync`, in Node or a page. */
import { type AsyncOptions, fit, fitAsync, type PreprocessorInput, type Step } from '../../src/index.ts';
import { Random } from '../../src/runtime/random.ts';

export interface AsyncMeasurement {
  name: string;
  syncMs: number;
  asyncMs: number;
  /** The longest interval in which the event loop ran no timer. */
  longestTaskMs: number;
  /** The largest difference between a reported fraction and the elapsed fraction of the time. */
  progressError: number;
  abortMs: number;
}

/** Returns float32 rows in which column j has a variance near 1/j. */
function createEmbeddings(rowCount: number, width: number): Float32Array[] {
  const random = new Random(1);
  const stds = Float32Array.from({ length: width }, (_, j) => 1 / Math.sqrt(j + 1));
  return Array.from({ length: rowCount }, () => stds.map((std) => std * random.nextNormal()));
}

function createRecords(rowCount: number): object[] {
  return createEmbeddings(rowCount, 4).map(([a, b, c, d], i) => {
    return { a, b, c, d, city: `city ${i % 20}`, day: new Date(1e12 + 1e6 * i).toISOString() };
  });
}

const CASES: Record<string, () => [PreprocessorInput, Step]> = {
  '5,000×1536, `pca` to 2': () => [createEmbeddings(5000, 1536), { method: 'pca', components: 2 }],
  '5,000×1536, `zca`': () => [createEmbeddings(5000, 1536), 'zca'],
  '50,000×100, `quantile`': () => [createEmbeddings(50_000, 100), 'quantile'],
  '200,000 records, `yeo-johnson`': () => [createRecords(200_000), 'yeo-johnson'],
};

async function measureCall(
  name: string,
  call: () => unknown,
  callAsync: (options: AsyncOptions) => Promise<unknown>,
): Promise<AsyncMeasurement> {
  const reports: [fraction: number, elapsedMs: number][] = [];
  const startMs = performance.now();
  let [longestTaskMs, lastTickMs] = [0, startMs];
  const recordTick = (): void => {
    longestTaskMs = Math.max(longestTaskMs, performance.now() - lastTickMs);
    lastTickMs = performance.now();
  };
  const timer = setInterval(recordTick, 1);
  await callAsync({ onProgress: (fraction) => reports.push([fraction, performance.now() - startMs]) });
  recordTick();
  clearInterval(timer);
  const asyncMs = lastTickMs - startMs;
  const progressError = Math.max(...reports.map(([fraction, elapsedMs]) => Math.abs(fraction - elapsedMs / asyncMs)));

  const timeoutMs = Math.round(asyncMs / 3);
  const abortTimeMs = performance.now() + timeoutMs;
  const abortMs = await callAsync({ signal: AbortSignal.timeout(timeoutMs) }).then(
    () => Number.NaN,
    () => performance.now() - abortTimeMs,
  );
  const syncStartMs = performance.now();
  call();
  return { name, syncMs: performance.now() - syncStartMs, asyncMs, longestTaskMs, progressError, abortMs };
}

export default async function measureAsyncCalls(filter = ''): Promise<AsyncMeasurement[]> {
  const measurements = [];
  for (const [name, createCase] of Object.entries(CASES).filter(([name]) => name.includes(filter))) {
    const [x, step] = createCase();
    let preprocessor = fit([[0]], 'none');
    const runFit = (): void => {
      preprocessor = fit(x, step);
    };
    measurements.push(await measureCall(`fit ${name}`, runFit, (options) => fitAsync(x, step, options)));
    measurements.push(
      await measureCall(
        `transform ${name}`,
        () => preprocessor.transform(x),
        (options) => preprocessor.transformAsync(x, options),
      ),
    );
  }
  return measurements;
}
