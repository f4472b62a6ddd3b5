/** The benchmark workloads, as JSON-serializable data shared by Node, Chromium and NumPy. */

export type DatasetName = 'digits' | 'breast-cancer' | 'fashion-mnist';

/** The dataset named by `data` or, if that is omitted, seeded correlated columns of different scales. */
export interface SampleSpec {
  rows: number;
  cols: number;
  data?: DatasetName;
}

export type SolverName = 'solve' | 'inverse' | 'cholesky' | 'qr' | 'lstsq';

export type WorkloadSpec =
  | { kind: SolverName; rows: number; cols: number }
  | { kind: 'matmul'; m: number; k: number; n: number }
  | { kind: 'eigen'; n: number; indefinite?: boolean; data?: DatasetName }
  | ({ kind: 'svd' } & SampleSpec)
  | ({ kind: 'whiten' | 'project'; components: number } & SampleSpec)
  | ({ kind: 'standardize'; out?: boolean } & SampleSpec)
  | { kind: 'train'; layers: number[]; rows: number; batchSize: number; steps: number; data?: DatasetName };

/** A group of peers. The speedup is relative to its fastest member. */
export type PeerGroup = 'float64' | 'float32' | 'pure JS' | 'pure JS with out';

export interface Workload {
  /** The name that filter arguments are matched against. */
  id: string;
  title: string;
  spec: WorkloadSpec;
  /** The speedup table has one row for each group. */
  peerGroups: PeerGroup[];
}

const formatShape = (...dimensions: number[]): string =>
  dimensions.map((dimension) => dimension.toLocaleString('en-US')).join('×');

function createWorkload(id: (string | number)[], title: string, spec: WorkloadSpec): Workload {
  const data = 'data' in spec ? spec.data : undefined;
  const names = { id: [...id, data].filter(Boolean).join('-'), title: data ? `${title}, ${data}` : title };
  return { ...names, spec, peerGroups: ['float64'] };
}

const withPeerGroups = (peerGroups: PeerGroup[], ...workloads: Workload[]): Workload[] =>
  workloads.map((workload) => ({ ...workload, peerGroups }));

export function createMatmulWorkload(m: number, k: number, n: number): Workload {
  const [id, shape] = m === k && k === n ? [m, `${m}³`] : [`${m}x${k}x${n}`, formatShape(m, k, n)];
  return createWorkload(['matmul', id], `matmul ${shape}`, { kind: 'matmul', m, k, n });
}

export function createEigenWorkload(n: number, input: { indefinite?: boolean; data?: DatasetName } = {}): Workload {
  const title = `symmetricEigen ${n}${input.indefinite ? ', indefinite' : ''}`;
  return createWorkload(['eigen', n], title, { kind: 'eigen', n, ...input });
}

function createSvdWorkload(rows: number, cols: number): Workload {
  return createWorkload(['svd', `${rows}x${cols}`], `svd ${formatShape(rows, cols)}`, { kind: 'svd', rows, cols });
}

export function createWhitenWorkload(sample: SampleSpec, components: number = sample.cols): Workload {
  const { rows, cols } = sample;
  const title = `PCA whitening ${formatShape(rows, cols)}${components < cols ? ` → ${components}` : ''}`;
  return createWorkload(['whiten', `${rows}x${cols}`], title, { kind: 'whiten', components, ...sample });
}

export function createStandardizeWorkload(sample: SampleSpec & { out?: boolean }): Workload {
  const { rows, cols, out } = sample;
  const title = `standardize ${formatShape(rows, cols)}${out ? ' with `out`' : ''}`;
  return createWorkload(['standardize', `${rows}x${cols}`], title, { kind: 'standardize', ...sample });
}

function createProjectionWorkload(cols: number, components: number): Workload {
  const spec: WorkloadSpec = { kind: 'project', rows: 2 * cols, cols, components };
  return createWorkload(['one-row', cols], `transform one row, ${cols} → ${components}`, spec);
}

export function createTrainWorkload(
  layers: number[],
  { rows, batchSize = rows, steps, data }: { rows: number; batchSize?: number; steps: number; data?: DatasetName },
): Workload {
  const [id, batch] =
    batchSize === rows ? ['full', `all ${formatShape(rows)} rows`] : [`batch${batchSize}`, `batch ${batchSize}`];
  const title = `train ${layers.join('-')}, ${batch}, ${steps} steps`;
  return createWorkload(['train', layers[0], id], title, { kind: 'train', layers, rows, batchSize, steps, data });
}

export const LESSON_LAYERS = [64, 32, 16, 10];

const trainingWorkloads = [
  createTrainWorkload(LESSON_LAYERS, { rows: 400, steps: 1500 }),
  createTrainWorkload(LESSON_LAYERS, { rows: 400, batchSize: 32, steps: 1500 }),
  createTrainWorkload([784, 128, 10], { rows: 1024, batchSize: 64, steps: 100 }),
];

export const headlineWorkloads: Workload[] = [
  createMatmulWorkload(64, 64, 64),
  createMatmulWorkload(400, 64, 32),
  ...withPeerGroups(
    ['float64', 'float32'],
    createMatmulWorkload(256, 256, 256),
    createMatmulWorkload(1024, 1024, 1024),
  ),
  createEigenWorkload(64),
  createEigenWorkload(256),
  createEigenWorkload(784),
  createWhitenWorkload({ rows: 400, cols: 64 }),
  createWhitenWorkload({ rows: 10_000, cols: 784 }),
  ...withPeerGroups(['pure JS'], ...trainingWorkloads),
  ...withPeerGroups(
    ['float64', 'pure JS with out'],
    createStandardizeWorkload({ rows: 10_000, cols: 784, out: true }),
    createStandardizeWorkload({ rows: 200_000, cols: 3, out: true }),
  ),
];

export const networkPeerWorkloads: Workload[] = withPeerGroups(['float64', 'float32'], ...trainingWorkloads);

export const svdWorkloads: Workload[] = [
  createSvdWorkload(3, 3),
  createSvdWorkload(8, 8),
  createSvdWorkload(23, 17),
  createSvdWorkload(64, 64),
  createSvdWorkload(256, 256),
  createSvdWorkload(10_007, 8),
  createSvdWorkload(97, 1009),
];

function createSolverWorkload(kind: SolverName, rows: number, cols = rows): Workload {
  const [id, shape] = rows === cols ? [rows, rows] : [`${rows}x${cols}`, formatShape(rows, cols)];
  return createWorkload([kind, id], `${kind} ${shape}`, { kind, rows, cols });
}

const createSquareWorkloads = (...orders: number[]): Workload[] =>
  (['solve', 'inverse', 'cholesky', 'qr'] as const).flatMap((kind) => orders.map((n) => createSolverWorkload(kind, n)));

export const solverWorkloads: Workload[] = [
  ...createSquareWorkloads(100, 700),
  createSolverWorkload('lstsq', 100),
  createSolverWorkload('lstsq', 5000, 200),
];

/** Tiny, prime, power-of-two and narrow shapes. */
export const untunedSolverWorkloads: Workload[] = [
  ...createSquareWorkloads(3, 13, 37, 256),
  createSolverWorkload('qr', 20_011, 7),
  createSolverWorkload('qr', 1999, 97),
  createSolverWorkload('lstsq', 10, 3),
  createSolverWorkload('lstsq', 1000, 25),
  createSolverWorkload('lstsq', 100_003, 7),
  createSolverWorkload('lstsq', 97, 1009),
];

/** Tiny, odd, prime and narrow shapes, and real data. These expose tuning that benefits only the headline shapes. */
export const untunedWorkloads: Workload[] = [
  createMatmulWorkload(16, 16, 16),
  createMatmulWorkload(37, 37, 37),
  createMatmulWorkload(131, 131, 131),
  createMatmulWorkload(509, 509, 509),
  createMatmulWorkload(3001, 7, 211),
  createMatmulWorkload(2003, 301, 3),
  createMatmulWorkload(5, 997, 1009),
  createMatmulWorkload(13, 4099, 11),
  createMatmulWorkload(1499, 701, 1),
  createEigenWorkload(8),
  createEigenWorkload(13),
  createEigenWorkload(37),
  createEigenWorkload(101),
  createEigenWorkload(199, { indefinite: true }),
  createEigenWorkload(431),
  createEigenWorkload(64, { data: 'digits' }),
  createEigenWorkload(784, { data: 'fashion-mnist' }),
  createWhitenWorkload({ rows: 569, cols: 30, data: 'breast-cancer' }),
  createWhitenWorkload({ rows: 1797, cols: 64, data: 'digits' }, 61),
  createWhitenWorkload({ rows: 3000, cols: 784, data: 'fashion-mnist' }, 100),
  createWhitenWorkload({ rows: 50_021, cols: 7 }),
  createWhitenWorkload({ rows: 2999, cols: 211 }),
  createWhitenWorkload({ rows: 97, cols: 503 }, 50),
  createTrainWorkload([13, 17, 3], { rows: 178, steps: 1000 }),
  createTrainWorkload([64, 101, 10], { rows: 1797, batchSize: 50, steps: 300, data: 'digits' }),
  createTrainWorkload([301, 67, 29, 7], { rows: 997, batchSize: 7, steps: 500 }),
  createProjectionWorkload(97, 31),
  createProjectionWorkload(768, 256),
  createStandardizeWorkload({ rows: 10_000, cols: 784 }),
  createStandardizeWorkload({ rows: 200_003, cols: 3 }),
  createStandardizeWorkload({ rows: 1797, cols: 64, data: 'digits' }),
  createStandardizeWorkload({ rows: 101, cols: 20_011 }),
];
