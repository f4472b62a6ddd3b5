import asc from 'assemblyscript/asc';
import { callOnce } from '../hosts/host.ts';
import { NOT_RUN, printTable } from '../report.ts';
import type { SuiteContext } from './suite.ts';

async function compileKernel(features: string): Promise<number[]> {
  let binary: number[] = [];
  const flags = ['--config', 'bench/asconfig.json', '--enable', features, '--outFile', 'peak.wasm'];
  const { error } = await asc.main(flags, {
    stderr: process.stderr,
    writeFile(_, contents) {
      binary = Array.from(contents as Uint8Array);
    },
  });
  if (error) throw error;
  return binary;
}

/** Measures peak single-core throughput with 128-bit WebAssembly SIMD. */
export async function runPeakFlopsSuite({ host, chromium, isRowSelected }: SuiteContext): Promise<void> {
  if (!isRowSelected('peak')) return;
  const binaries = [await compileKernel('simd'), await compileKernel('simd,relaxed-simd')];
  const rows: string[][] = [];
  for (const targetHost of chromium ? [host, chromium] : [host]) {
    const row = [targetHost.name];
    for (const binary of binaries)
      row.push((await callOnce(targetHost.startJob<number | null>('jobs/peak-flops', binary)))?.toFixed(1) ?? NOT_RUN);
    rows.push(row);
  }
  printTable('Peak single-core GFLOP/s with 128-bit SIMD', ['host', 'without FMA', 'with FMA'], rows);
}
