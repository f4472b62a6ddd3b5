/** Runs a child process, and measures its duration and peak memory. */
import { spawnSync } from 'node:child_process';
import { formatDuration } from './report.ts';

export interface RunResult {
  durationMs: number;
  /** 0 unless the process was started by `runNode`. */
  peakBytes: number;
  stdout: string;
}

const MEMORY_REPORTER_URL = `data:text/javascript,import { writeSync } from 'node:fs'; import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)))`;

export function runTimed(program: string, args: string[]): RunResult {
  const startTime = performance.now();
  const { status, output, error } = spawnSync(program, args, { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  if (status !== 0) throw error ?? new Error(`${args.join(' ')} failed: ${output[2]}`);
  return { durationMs: performance.now() - startTime, peakBytes: 1024 * Number(output[3]), stdout: String(output[1]) };
}

export function runNode(...args: string[]): RunResult {
  return runTimed(process.execPath, ['--import', MEMORY_REPORTER_URL, ...args]);
}

export function formatMegabytes(byteCount: number): string {
  return `${Math.round(byteCount / 1e6).toLocaleString('en-US')} MB`;
}

export function formatCost({ durationMs, peakBytes }: Omit<RunResult, 'stdout'>): string {
  return `${formatDuration(durationMs)}, ${formatMegabytes(peakBytes)}`;
}
