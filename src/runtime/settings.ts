import { booleanValidator, createNumberValidator, validateOptions } from '../utils/validation.ts';
import { getNodeModule } from './node.ts';
import { requestSimd256 } from './wasm/simd256.ts';

export interface Settings {
  /** The maximum number of threads per call. The default is the number of cores, up to 8. */
  threads?: number;
  /** Disables fused multiply-add, so that Node and all browsers give bit-identical results. The default is false. */
  reproducible?: boolean;
  /**
   * Enables 256-bit SIMD in Node on x64, with bit-identical results. It sets an experimental V8 flag for the whole
   * process, so the default is false, unless Node was started with that flag.
   */
  wideVectors?: boolean;
}

const DEFAULT_THREAD_LIMIT = 8;
const threadCountValidator = createNumberValidator(
  ['an integer from 1 to 256', '1 到 256 之间的整数'],
  (n) => Number.isInteger(n) && n >= 1 && n <= 256,
);
const currentSettings: Settings = {};

/** Sets the defaults for later calls. Omitted options keep their current values. */
export function configure(settings: Settings): void {
  validateOptions('configure', settings, {
    threads: threadCountValidator,
    reproducible: booleanValidator,
    wideVectors: booleanValidator,
  });
  if (settings.wideVectors !== undefined) requestSimd256(settings.wideVectors);
  currentSettings.threads = settings.threads ?? currentSettings.threads;
  currentSettings.reproducible = settings.reproducible ?? currentSettings.reproducible;
}

let coreCount: number | undefined;

export function getThreadLimit(): number {
  coreCount ??= getNodeModule('node:os')?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
  return currentSettings.threads ?? Math.min(coreCount, DEFAULT_THREAD_LIMIT);
}

/** Returns `override` if it is defined, and otherwise the `reproducible` setting. */
export function isReproducible(override?: boolean): boolean {
  return override ?? currentSettings.reproducible ?? false;
}
