/** Full-size end-to-end tasks. Each runs in its own process, so that its peak memory can be measured. */
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { fit, type Matrix, Mlp, Moments } from 'sphering';
import { loadTable, openTable, type Table } from 'sphering/io';
import { checkIdentityCovariance } from './checks.ts';
import { loadSample } from './inputs.ts';

export type TaskName = keyof typeof tasks;

export interface TaskResult {
  /** Excludes result verification, and the loading of data that is not streamed. */
  durationMs: number;
  peakBytes: number;
  accuracy?: number;
}

async function openFashionMnist(directory: string, split: 'train' | 't10k'): Promise<Table> {
  const openFile = (name: string): Promise<Blob> => openAsBlob(join(directory, `${split}-${name}-ubyte.gz`));
  return openTable(await openFile('images-idx3'), { labels: await openFile('labels-idx1') });
}

async function loadLabeledData(table: Table): Promise<{ x: Matrix; y: Float64Array }> {
  const { x, labels } = await loadTable(table);
  return { x, y: labels?.values as Float64Array };
}

function createTaskResult(startTime: number): TaskResult {
  return { durationMs: performance.now() - startTime, peakBytes: process.resourceUsage().maxRSS * 1024 };
}

const tasks = {
  async 'zca-batches'(directory: string): Promise<TaskResult> {
    const startTime = performance.now();
    const table = await openFashionMnist(directory, 'train');
    const moments = new Moments();
    for await (const { x } of table.batches()) moments.add(x);
    const zca = fit(moments, 'zca');
    const result = createTaskResult(startTime);
    checkIdentityCovariance(zca.transform((await loadTable(table)).x), 1e-10);
    return result;
  },

  async network(directory: string): Promise<TaskResult> {
    const train = await loadLabeledData(await openFashionMnist(directory, 'train'));
    const test = await loadLabeledData(await openFashionMnist(directory, 't10k'));
    const startTime = performance.now();
    const scaler = fit(train.x, 'standardize');
    const x = scaler.transform(train.x);
    const net = new Mlp({ layers: [784, 128, 10], activation: 'relu', seed: 1 });
    net.train(x, train.y, { optimizer: 'adam', batchSize: 64, learningRate: 1e-3, steps: 3000 });
    net.train(x, train.y, { optimizer: 'adam', batchSize: 64, learningRate: 1e-4, steps: 1000 });
    const { accuracy } = net.evaluate(scaler.transform(test.x), test.y);
    return { ...createTaskResult(startTime), accuracy };
  },

  async 'zca-3072'(): Promise<TaskResult> {
    const x = await loadSample({ rows: 6000, cols: 3072 });
    const startTime = performance.now();
    const z = fit(x, 'zca').transform(x);
    const result = createTaskResult(startTime);
    checkIdentityCovariance(z, 1e-10);
    return result;
  },
};

export default function runTask({ task, directory }: { task: TaskName; directory: string }): Promise<TaskResult> {
  return tasks[task](directory);
}
