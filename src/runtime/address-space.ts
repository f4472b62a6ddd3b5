/**
 * Support for `ulimit -v`. V8 reserves far more address space than it uses: up to 8 GiB per WebAssembly memory and 1
 * GiB per worker. A worker whose reservation fails aborts the process, so the limit is checked first.
 */
import type { SpheringError } from '../utils/sphering-error.ts';
import { createError } from './errors.ts';
import { readProcFile } from './node.ts';
import { getThreadLimit } from './settings.ts';

const GIB = 2 ** 30;
/** The address space for Node itself, the calling thread's memories, and the worker pool's one extra worker. */
const BASE_BYTES = 40 * GIB;
const THREAD_BYTES = 10 * GIB;

/**
 * Parses a number from `/proc/self/<file>`. Returns NaN on systems other than Linux, or if the value is "unlimited".
 */
function readProcNumber(file: string, pattern: RegExp): number {
  return Number(readProcFile(`self/${file}`)?.match(pattern)?.[1]);
}

let addressSpaceLimit: number | undefined;
let memoryLimit: number | undefined;

function getAddressSpaceLimit(): number {
  addressSpaceLimit ??= readProcNumber('limits', /Max address space +(\d+)/) || Infinity;
  return addressSpaceLimit;
}

/** Whether the address space limit allows only the calling thread and one memory. */
export function isAddressSpaceLimited(): boolean {
  return getAddressSpaceLimit() < BASE_BYTES + THREAD_BYTES;
}

/** Returns `getThreadLimit()`, capped by the address space limit. */
export function getMaxThreadCount(): number {
  return isAddressSpaceLimited()
    ? 1
    : Math.min(getThreadLimit(), Math.floor((getAddressSpaceLimit() - BASE_BYTES) / THREAD_BYTES));
}

/**
 * Returns the maximum size of a memory in bytes: half of the free address space, as inputs and results need the rest.
 */
export function getMemoryLimit(): number {
  memoryLimit ??= isAddressSpaceLimited()
    ? (getAddressSpaceLimit() - 1024 * readProcNumber('status', /VmSize:\s+(\d+)/)) / 2
    : Infinity;
  return memoryLimit;
}

/** Creates the error for a failed allocation of `bytes` bytes. */
export function createOutOfMemoryError(cause: unknown, bytes?: number): SpheringError {
  if (isAddressSpaceLimited()) return createError('addressLimit', { bytes, limit: getAddressSpaceLimit() }, cause);
  return createError('outOfMemory', { bytes }, cause);
}

/** Allocates `count` zeros. Throws TOO_LARGE if the allocation fails. */
export function allocateFloat64Array(count: number): Float64Array<ArrayBuffer> {
  try {
    return new Float64Array(count);
  } catch (cause) {
    throw createOutOfMemoryError(cause, 8 * count);
  }
}

/** Converts V8's allocation-failure RangeError to a TOO_LARGE error. Returns any other `error` unchanged. */
export function wrapAllocationError(error: unknown): unknown {
  return error instanceof RangeError && /allocation failed/.test(error.message) ? createOutOfMemoryError(error) : error;
}
