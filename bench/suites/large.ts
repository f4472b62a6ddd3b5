import { callOnce } from '../hosts/host.ts';
import type { TaskName, TaskResult } from '../jobs/large.ts';
import { FASHION_MNIST_DIRECTORY, isInstalled } from '../real-data.ts';
import { formatDuration, printTable } from '../report.ts';
import type { SuiteContext } from './suite.ts';

const tasks: { task: TaskName; title: string; isSynthetic?: true }[] = [
  {
    task: 'zca-batches',
    title: 'ZCA of 60,000 Fashion-MNIST rows, in batches from the gzipped file',
  },
  {
    task: 'network',
    title: '784-128-10 on standardized Fashion-MNIST, 4,000 Adam steps of 64 rows',
  },
  {
    task: 'zca-3072',
    title: 'ZCA of 6,000×3,072, fit and transform',
    isSynthetic: true,
  },
];

export async function runLargeSuite({ host, isRowSelected }: SuiteContext): Promise<void> {
  const rows: string[][] = [];
  for (const { task, title, isSynthetic } of tasks) {
    if (!isRowSelected(task) || !(isSynthetic || isInstalled('fashion-mnist'))) continue;
    const result = await callOnce(
      host.startJob<TaskResult>('jobs/large', { task, directory: FASHION_MNIST_DIRECTORY }),
    );
    // The ZCA jobs throw unless the output has identity covariance.
    const resultText = result.accuracy
      ? `test accuracy ${(100 * result.accuracy).toFixed(1)}%`
      : 'identity covariance to 1e-10';
    rows.push([title, formatDuration(result.durationMs), `${Math.round(result.peakBytes / 1e6)} MB`, resultText]);
  }
  printTable('Large tasks', ['task', 'time', 'peak memory', 'result'], rows);
}
