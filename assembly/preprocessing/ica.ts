import { tanh } from '../math/exp';
import { getAddress } from '../math/simd';

/** Replaces x[0..count) with its tanh, the derivative of FastICA's contrast. An odd `count` also overwrites x[count]. */
export function applyTanh(x: usize, count: i32): void {
  for (const end = getAddress(x, count); x < end; x += 16) v128.store(x, inline.always(tanh(v128.load(x))));
}
