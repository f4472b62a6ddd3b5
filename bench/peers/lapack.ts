/** LAPACK's routines from emlapack's binary. Its loader predates current Node and reserves 5 of 16 MB for the stack. */
import wasmUrl from 'emlapack/emlapack.wasm';
import type { Implementation } from '../implementations/implementation.ts';
import { readAsset } from '../jobs/assets.ts';
import type { SolverName } from '../workloads.ts';

const PAGE_COUNT = 256;
const [STACK_START, STACK_END] = [65_536, 131_072];

/** The matrix, its eigenvectors and the workspace must fit in the binary's fixed memory. */
export const MAX_ORDER = 960;

type Lapack = Required<Pick<Implementation, 'eigen' | 'svd' | SolverName>>;

export async function loadLapack(): Promise<Lapack> {
  const module = new WebAssembly.Module(await readAsset(wasmUrl));
  const memory = new WebAssembly.Memory({ initial: PAGE_COUNT, maximum: PAGE_COUNT });
  const [bytes, ints, doubles] = [Uint8Array, Int32Array, Float64Array].map((View) => new View(memory.buffer));
  const systemCalls = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    () => {
      throw new Error(`emlapack called ${name}.`);
    },
  ]);
  const { exports } = await WebAssembly.instantiate(module, {
    env: {
      ...Object.fromEntries(systemCalls),
      memory,
      table: new WebAssembly.Table({ element: 'anyfunc', initial: 19, maximum: 19 }),
      memoryBase: 1024,
      tableBase: 0,
      DYNAMICTOP_PTR: 0,
      STACKTOP: STACK_START,
      STACK_MAX: STACK_END,
      _emscripten_memcpy_big(destination: number, source: number, count: number): number {
        bytes.copyWithin(destination, source, source + count);
        return destination;
      },
    },
    'global.Math': { pow: Math.pow },
    asm2wasm: { 'f64-to-int': Math.trunc },
  });
  const routines = exports as Record<string, (...pointers: number[]) => void>;
  const { _dsyevr_: dsyevr, _dgesdd_: dgesdd } = routines;

  let heapTop = STACK_END;
  const allocateDoubles = (count: number): number => {
    heapTop += 8 * count;
    return heapTop - 8 * count;
  };
  // Fortran takes every argument by reference.
  const allocateInt = (value: number): number => {
    ints[heapTop / 4] = value;
    return allocateDoubles(1);
  };
  const allocateChar = (value: string): number => allocateInt(value.charCodeAt(0));
  const readDoubles = (pointer: number, count: number): Float64Array =>
    (doubles as Float64Array).slice(pointer / 8, pointer / 8 + count);

  /** Resets the heap, copies `data` into it, and returns the pointer. */
  function resetAndCopyIn(data: Float64Array): number {
    heapTop = STACK_END;
    doubles.set(data, heapTop / 8);
    return allocateDoubles(data.length);
  }

  function checkInfo(info: number): void {
    if (ints[info / 4] !== 0) throw new Error(`LAPACK failed with code ${ints[info / 4]}.`);
  }

  /** Calls the routine `name` with `pointers`, followed by its `info` argument. */
  function callRoutine(name: string, ...pointers: number[]): void {
    const info = allocateInt(0);
    routines[`_${name}_`](...pointers, info);
    checkInfo(info);
  }

  const allocateWork = (count: number): number[] => [allocateDoubles(count), allocateInt(count)];

  function copyIn(data: Float64Array, capacity: number): number {
    doubles.set(data, heapTop / 8);
    return allocateDoubles(capacity);
  }

  /** Returns the upper or lower triangle of the leading n×n block of a row-major matrix. */
  function readTriangle(pointer: number, n: number, isUpper: boolean): Float64Array {
    const data = readDoubles(pointer, n * n);
    for (let i = 0; i < n; i++) data.fill(0, isUpper ? i * n : i * n + i + 1, isUpper ? i * n + i : (i + 1) * n);
    return data;
  }

  // Fortran reads a row-major matrix as its transpose, so each solver calls the transposed routine, without a copy.
  return {
    solve({ rows: n, data }, b) {
      const [a, x, order, pivots] = [resetAndCopyIn(data), copyIn(b.data, n), allocateInt(n), allocateDoubles(n)];
      callRoutine('dgetrf', order, order, a, order, pivots);
      callRoutine('dgetrs', allocateChar('T'), order, allocateInt(1), a, order, pivots, x, order);
      return { rows: n, cols: 1, data: readDoubles(x, n) };
    },

    inverse({ rows: n, data }) {
      const [a, order, pivots] = [resetAndCopyIn(data), allocateInt(n), allocateDoubles(n)];
      callRoutine('dgetrf', order, order, a, order, pivots);
      callRoutine('dgetri', order, a, order, pivots, ...allocateWork(64 * n));
      return { rows: n, cols: n, data: readDoubles(a, n * n) };
    },

    cholesky({ rows: n, data }) {
      const [a, order] = [resetAndCopyIn(data), allocateInt(n)];
      callRoutine('dpotrf', allocateChar('U'), order, a, order);
      return { rows: n, cols: n, data: readTriangle(a, n, false) };
    },

    qr({ rows, cols, data }) {
      const [a, m, n, tau] = [resetAndCopyIn(data), allocateInt(cols), allocateInt(rows), allocateDoubles(cols)];
      const work = allocateWork(64 * cols);
      callRoutine('dgelqf', m, n, a, m, tau, ...work);
      const r = { rows: cols, cols, data: readTriangle(a, cols, true) };
      callRoutine('dorglq', m, n, m, a, m, tau, ...work);
      return { q: { rows, cols, data: readDoubles(a, rows * cols) }, r };
    },

    // `dgels` assumes full rank, and is the fastest of LAPACK's least-squares drivers.
    lstsq({ rows, cols, data }, b) {
      const length = Math.max(rows, cols);
      const [a, x, m, n] = [resetAndCopyIn(data), copyIn(b.data, length), allocateInt(cols), allocateInt(rows)];
      const work = allocateWork(65 * Math.min(rows, cols));
      callRoutine('dgels', allocateChar('T'), m, n, allocateInt(1), a, m, x, allocateInt(length), ...work);
      return { rows: cols, cols: 1, data: readDoubles(x, cols) };
    },

    eigen({ rows: n, data }) {
      const a = resetAndCopyIn(data);
      const [order, info, zero, values, vectors] = [
        allocateInt(n),
        allocateInt(0),
        allocateDoubles(1),
        allocateDoubles(n),
        allocateDoubles(n * n),
      ];
      doubles[zero / 8] = 0;
      // biome-ignore format: the job, the matrix, the unused range, the results, the workspace
      dsyevr(
        allocateChar('V'), allocateChar('A'), allocateChar('L'),
        order, a, order,
        zero, zero, zero, zero, zero,
        allocateInt(0), values, vectors, order, allocateDoubles(n),
        allocateDoubles(40 * n), allocateInt(40 * n), allocateDoubles(5 * n), allocateInt(10 * n), info,
      );
      checkInfo(info);
      const vt = { rows: n, cols: n, data: new Float64Array(n * n) };
      for (let i = 0, source = vectors / 8; i < n; i++, source += n) {
        vt.data.set(doubles.subarray(source, source + n), (n - 1 - i) * n);
      }
      return { values: readDoubles(values, n).reverse(), vt };
    },

    // Column-major Fortran reads the row-major input as its transpose, so `u` and `vt` are swapped.
    svd({ rows, cols, data }) {
      const k = Math.min(rows, cols);
      const a = resetAndCopyIn(data);
      const [info, values, u, vt] = [
        allocateInt(0),
        allocateDoubles(k),
        allocateDoubles(rows * k),
        allocateDoubles(k * cols),
      ];
      const workspaceSize = 5 * k * k + 64 * (rows + cols);
      // biome-ignore format: the job and the matrix, the results, the workspace
      dgesdd(
        allocateChar('S'), allocateInt(cols), allocateInt(rows), a, allocateInt(cols),
        values, vt, allocateInt(cols), u, allocateInt(k),
        allocateDoubles(workspaceSize), allocateInt(workspaceSize), allocateDoubles(4 * k), info,
      );
      checkInfo(info);
      return {
        u: { rows, cols: k, data: readDoubles(u, rows * k) },
        values: readDoubles(values, k),
        vt: { rows: k, cols, data: readDoubles(vt, k * cols) },
      };
    },
  };
}
