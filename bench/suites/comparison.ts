/** Compares sphering with its peers. Prints a table of speedups, and a table of times for each host. */

import type { Host } from '../hosts/host.ts';
import { type BenchmarkTarget, simd256Target, spheringTarget } from '../implementations/targets.ts';
import { writeDatasetAsset } from '../real-data.ts';
import { formatDuration, formatRatio, logProgress, NOT_RUN, printTable } from '../report.ts';
import type { PeerGroup, Workload } from '../workloads.ts';
import { measureInterleaved, type Suite, type SuiteContext, type TargetTimes } from './suite.ts';

interface WorkloadResult extends Workload {
  times: Map<Host, TargetTimes>;
}

const PEER_GROUP_TITLES: Record<PeerGroup, string> = {
  float64: 'the fastest in float64',
  float32: 'the fastest in float32',
  'pure JS': 'pure JS',
  'pure JS with out': 'pure JS with `out`',
};

/** Returns the targets that can run on `host`, with their peer groups restricted to those of the workload. */
function selectTargets({ peerGroups }: Workload, targets: BenchmarkTarget[], host: Host): BenchmarkTarget[] {
  return targets
    .filter(({ isNodeOnly }) => !(isNodeOnly && host.isBrowser))
    .map((target) => ({
      ...target,
      peerGroups: target.peerGroups?.filter((peerGroup) => peerGroups.includes(peerGroup)),
    }))
    .filter(({ peerGroups }) => peerGroups?.length !== 0);
}

async function measureWorkload(
  workload: Workload,
  targets: BenchmarkTarget[],
  hosts: Host[],
  seconds: number,
): Promise<WorkloadResult> {
  const row: WorkloadResult = { ...workload, times: new Map() };
  for (const host of hosts) {
    const times = await measureInterleaved(host, selectTargets(workload, targets, host), workload.spec, seconds);
    logProgress(
      `${workload.id}: ${Array.from(times, ([{ title }, ms]) => `${title} ${formatDuration(ms)}`).join('; ')}`,
    );
    row.times.set(host, times);
  }
  return row;
}

function findTime(title: string, times?: TargetTimes): number | undefined {
  return times?.entries().find(([target]) => target.title === title)?.[1];
}

function formatSpeedup(spheringVariant: BenchmarkTarget, peerGroup: PeerGroup, times: TargetTimes = new Map()): string {
  const group = [...times].filter(([{ peerGroups }]) => peerGroups?.includes(peerGroup));
  const [fastest] = group.sort(([, a], [, b]) => a - b);
  const spheringTime = findTime(spheringVariant.title, times);
  if (!fastest || !spheringTime) return NOT_RUN;
  return `${formatRatio(fastest[1] / spheringTime)}${group.length > 1 ? ` (${fastest[0].title})` : ''}`;
}

function printSpeedups(heading: string, rows: WorkloadResult[], { host, chromium }: SuiteContext): void {
  const columns: [title: string, BenchmarkTarget, Host][] = [
    ['default', spheringTarget, host],
    ['wide', simd256Target, host],
  ];
  if (chromium) columns.push(['Chromium, isolated', spheringTarget, chromium]);
  printTable(
    `${heading}: speedup`,
    ['workload', 'peer group', ...columns.map(([title]) => title)],
    rows.flatMap(({ title, peerGroups, times }) =>
      peerGroups.map((peerGroup) => [
        title,
        PEER_GROUP_TITLES[peerGroup],
        ...columns.map(([, spheringVariant, targetHost]) =>
          formatSpeedup(spheringVariant, peerGroup, times.get(targetHost)),
        ),
      ]),
    ),
  );
}

function printTimes(heading: string, rows: WorkloadResult[], targets: BenchmarkTarget[], host: Host): void {
  const titles = targets
    .map(({ title }) => title)
    .filter((title) => rows.some(({ times }) => findTime(title, times.get(host))));
  printTable(
    `${heading}: times in ${host.name}`,
    ['workload', ...titles],
    rows.map(({ title, times }) => [
      title,
      ...titles.map((column) => formatDuration(findTime(column, times.get(host)))),
    ]),
  );
}

/** `excludedIds` lists the targets that are too slow to run on these `workloads`. */
export function createComparisonSuite(heading: string, workloads: Workload[], excludedIds: string[] = []): Suite {
  return async (context) => {
    const targets = context.targets.filter(({ id }) => !excludedIds.includes(id));
    const hosts = context.chromium ? [context.host, context.chromium] : [context.host];
    const rows: WorkloadResult[] = [];
    for (const workload of workloads) {
      if (context.isRowSelected(workload.id) && (await writeDatasetAsset(workload.spec, context.host.directory)))
        rows.push(await measureWorkload(workload, targets, hosts, context.durationSeconds));
    }
    printSpeedups(heading, rows, context);
    for (const host of hosts) printTimes(heading, rows, targets, host);
  };
}
