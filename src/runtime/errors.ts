import type { Localizer } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';

/** Rounds up, so that a requirement above a limit is never displayed as below it. */
function formatMegabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6).toLocaleString('en-US')} MB`;
}

function formatRequirement(bytes: number | undefined, translate: Localizer['translate']): string {
  if (!bytes) return translate('This call requires more memory', '这次计算需要更多内存');
  const size = formatMegabytes(bytes);
  return translate(`This call requires at least ${size} of memory`, `这次计算至少需要 ${size} 内存`);
}

export const runtimeErrors = {
  callTooLarge: [
    'TOO_LARGE',
    ({ bytes, limit }: { bytes: number; limit: number }, { translate }) =>
      translate(
        `${formatRequirement(bytes, translate)}; the engine's limit is ${formatMegabytes(limit)}. Process fewer rows or columns at a time.`,
        `${formatRequirement(bytes, translate)}，而引擎的上限是 ${formatMegabytes(limit)}。请减少每次处理的行数或列数。`,
      ),
  ],
  outOfMemory: [
    'TOO_LARGE',
    ({ bytes }: { bytes?: number }, { translate }) =>
      translate(
        `${formatRequirement(bytes, translate)}, and the allocation failed. Free memory, or process fewer rows or columns at a time.`,
        `${formatRequirement(bytes, translate)}，但内存分配失败。请释放一些内存，或减少每次处理的行数或列数。`,
      ),
  ],
  addressLimit: [
    'TOO_LARGE',
    ({ bytes, limit }: { bytes?: number; limit: number }, { translate }) =>
      translate(
        `${formatRequirement(bytes, translate)}, which does not fit in the ${formatMegabytes(limit)} of address space that ulimit -v allows this process. Raise that limit.`,
        `${formatRequirement(bytes, translate)}，但 ulimit -v 只允许本进程使用 ${formatMegabytes(limit)} 的地址空间，剩余空间不足。请调高这一限制。`,
      ),
  ],
  noWebAssembly: [
    'ENGINE_FAILED',
    (_: object, { translate }) =>
      translate(
        "The WebAssembly SIMD module failed to compile. Under a Content-Security-Policy, add 'wasm-unsafe-eval' to script-src.",
        "WebAssembly SIMD 模块编译失败。如果页面设有内容安全策略（CSP），请在 script-src 中加入 'wasm-unsafe-eval'。",
      ),
  ],
  webAssemblyDisabled: [
    'ENGINE_FAILED',
    (_: object, { translate }) =>
      translate(
        "WebAssembly is disabled in this runtime. Run Node without --jitless, or enable WebAssembly in the browser's security settings.",
        '当前运行环境禁用了 WebAssembly。请在启动 Node 时去掉 --jitless，或在浏览器的安全设置中启用 WebAssembly。',
      ),
  ],
  compiledOutsideStartup: [
    'ENGINE_FAILED',
    (_: object, { translate }) =>
      translate(
        'workerd compiles WebAssembly only while a Worker starts. Import sphering with a static import, not with import() in a handler.',
        'workerd 只在 Worker 启动期间编译 WebAssembly。请用静态 import 导入 sphering，不要在处理函数中使用 import()。',
      ),
  ],
  kernelTrapped: [
    'ENGINE_FAILED',
    ({ detail }: { detail: string }, { translate }) =>
      translate(
        `A WebAssembly kernel trapped: ${detail}. This is a bug in sphering.`,
        `WebAssembly 内核发生运行时错误：${detail}。这是 sphering 的缺陷。`,
      ),
  ],
  workerStopped: [
    'ENGINE_FAILED',
    ({ detail }: { detail?: string }, { translate }) =>
      translate(
        `A worker exited before completing its task: ${detail ?? 'it may have run out of memory'}.`,
        `工作线程在完成任务前退出了${detail ? `：${detail}` : '，可能是内存不足'}。`,
      ),
  ],
  workerThrew: [
    'ENGINE_FAILED',
    ({ detail }: { detail: string }, { translate }) =>
      translate(`A worker threw an unexpected error: ${detail}`, `工作线程抛出了意外的错误：${detail}`),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(runtimeErrors);
