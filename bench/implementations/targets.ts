import type { Host, JobHandle } from '../hosts/host.ts';
import { startProgram } from '../hosts/node.ts';
import type { Timing, TimingRequest } from '../jobs/timer.ts';
import type { PeerGroup, WorkloadSpec } from '../workloads.ts';

/** A library and its configuration: one column of the timing table. */
export interface BenchmarkTarget {
  /** The name accepted by `--only`. */
  id: string;
  title: string;
  /** The peer groups in which this target is compared. */
  peerGroups?: PeerGroup[];
  isNodeOnly?: boolean;
  /** Starts a job. Each call of the job returns one timing sample. */
  startJob(host: Host, spec: WorkloadSpec): Promise<JobHandle<Timing | null>>;
}

function createJobStarter(
  path: string,
  options?: Omit<TimingRequest, 'spec'>,
  nodeFlags?: string[],
): BenchmarkTarget['startJob'] {
  return (host, spec) => host.startJob(path, { spec, ...options }, nodeFlags);
}

const SPHERING_JOB_PATH = 'implementations/sphering';
export const spheringTarget: BenchmarkTarget = {
  id: 'sphering',
  title: 'sphering',
  startJob: createJobStarter(SPHERING_JOB_PATH),
};
export const simd256Target: BenchmarkTarget = {
  id: 'wide',
  title: 'wide',
  isNodeOnly: true,
  startJob: createJobStarter(SPHERING_JOB_PATH, { wideVectors: true }),
};
export const singleThreadTarget: BenchmarkTarget = {
  id: 'one-thread',
  title: 'on one thread',
  startJob: createJobStarter(SPHERING_JOB_PATH, { threads: 1 }),
};

export const referenceTargets: BenchmarkTarget[] = [
  {
    id: 'baseline',
    title: 'pure JS',
    peerGroups: ['float64', 'pure JS'],
    startJob: createJobStarter('implementations/reference'),
  },
  {
    id: 'baseline-out',
    title: 'pure JS with `out`',
    peerGroups: ['pure JS with out'],
    startJob: createJobStarter('implementations/reference', { reusesOutput: true }),
  },
];

/** Returns two targets: one with default V8 flags, and one with the revectorization flag that `wideVectors` sets. */
function createWasmPeerTargets(id: string, title: string, peerGroup: PeerGroup, fileName = id): BenchmarkTarget[] {
  const [path, options, peerGroups] = [`peers/${fileName}`, { usesFloat32: peerGroup === 'float32' }, [peerGroup]];
  const startWithRevectorization = createJobStarter(path, options, ['--experimental-wasm-revectorize']);
  return [
    { id, title, peerGroups, startJob: createJobStarter(path, options) },
    { id, title: `${title}, revectorized`, peerGroups, isNodeOnly: true, startJob: startWithRevectorization },
  ];
}

export const peerTargets: BenchmarkTarget[] = [
  ...createWasmPeerTargets('numpy-ts', 'numpy-ts', 'float64'),
  ...createWasmPeerTargets('emlapack', 'emlapack', 'float64'),
  ...createWasmPeerTargets('onnxruntime', 'onnxruntime-web', 'float64'),
  ...createWasmPeerTargets('onnxruntime-32', 'onnxruntime-web float32', 'float32', 'onnxruntime'),
  ...createWasmPeerTargets('tfjs', 'TensorFlow.js float32', 'float32'),
  { id: 'ml-matrix', title: 'ml-matrix', peerGroups: ['float64'], startJob: createJobStarter('peers/ml-matrix') },
];

/** Native NumPy is shown for reference only, so it belongs to no peer group. */
export function createNumpyTarget(pythonPath: string): BenchmarkTarget {
  return {
    id: 'numpy',
    title: 'native NumPy',
    isNodeOnly: true,
    startJob: async (_, spec) => startProgram(pythonPath, ['bench/peers/native.py'], { spec }),
  };
}
