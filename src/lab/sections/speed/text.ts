import type { Localizer } from '../../../i18n/localizer.ts';
import type { SectionText } from '../../components/section.ts';
import type { BenchmarkName, BenchmarkTiming } from './jobs.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Speed', '速度'),
    title: translate('How fast is this on your machine?', '你的设备能跑多快？'),
    introduction: [
      translate(
        'Every number here is worked out in your browser, in 64-bit floating point, by a small WebAssembly engine. This test sets the engine against carefully tuned JavaScript that does the same work.',
        '这里的每个数字，都由一个小巧的 WebAssembly 引擎在你的浏览器里用 64 位浮点数现场算出。下面让它和精心优化过的 JavaScript 做同样的计算，比一比速度。',
      ),
    ],
    explanation: [
      translate(
        'Both sides run on one thread, and must agree on the answer before they are timed. Each time is the best of seven rounds, and includes copying the data in and out.',
        '双方都只用一个线程，计时之前先核对结果是否一致。每项取七轮中最快的一轮，数据拷入拷出的时间也算在内。',
      ),
    ],
  };
}

export function getBenchmarkLabels({ translate }: Localizer): Record<BenchmarkName, [name: string, size: string]> {
  return {
    matmul: [translate('Matrix product', '矩阵乘法'), '256 × 256'],
    eigen: [translate('Eigenvectors', '特征分解'), translate('symmetric, 256 × 256', '对称矩阵，256 × 256')],
    whiten: [translate('PCA whitening', 'PCA 白化'), translate('2,000 rows of 64', '2,000 行，64 列')],
    train: [translate('Training', '训练网络'), translate('20 steps on 400 images', '400 张图片，20 步')],
  };
}

export function describeSpeed(timings: readonly BenchmarkTiming[], { translate }: Localizer): string {
  const speedups = timings.map(({ engine, baseline }) => baseline / engine);
  const [minSpeedup, maxSpeedup] = [Math.min(...speedups), Math.max(...speedups)].map((ratio) => ratio.toFixed(1));
  return translate(
    `Here the engine runs at ${minSpeedup} to ${maxSpeedup} times the speed of JavaScript.`,
    `在这台设备上，引擎的速度是JavaScript的${minSpeedup}至${maxSpeedup}倍。`,
  );
}
