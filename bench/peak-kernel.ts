// AssemblyScript: register-only multiply-adds, in enough independent dependency chains to hide their latency.
import { multiplyAdd, sumLanes } from '../assembly/math/simd';

export const FLOPS_PER_ITERATION: i32 = 12 * 2 * 2;

// biome-ignore format: twelve chains, three to a line
export function runMultiplyAdds(iterationCount: i32, factor: f64): f64 {
  const x = f64x2.splat(factor);
  let a = f64x2(1, 2), b = f64x2(3, 4), c = f64x2(5, 6);
  let d = f64x2(7, 8), e = f64x2(9, 10), f = f64x2(11, 12);
  let g = f64x2(13, 14), h = f64x2(15, 16), i = f64x2(17, 18);
  let j = f64x2(19, 20), k = f64x2(21, 22), l = f64x2(23, 24);
  for (let iteration = 0; iteration < iterationCount; iteration++) {
    a = multiplyAdd(x, a, a); b = multiplyAdd(x, b, b); c = multiplyAdd(x, c, c);
    d = multiplyAdd(x, d, d); e = multiplyAdd(x, e, e); f = multiplyAdd(x, f, f);
    g = multiplyAdd(x, g, g); h = multiplyAdd(x, h, h); i = multiplyAdd(x, i, i);
    j = multiplyAdd(x, j, j); k = multiplyAdd(x, k, k); l = multiplyAdd(x, l, l);
  }
  return sumLanes(a) + sumLanes(b) + sumLanes(c) + sumLanes(d) + sumLanes(e) + sumLanes(f)
    + sumLanes(g) + sumLanes(h) + sumLanes(i) + sumLanes(j) + sumLanes(k) + sumLanes(l);
}
