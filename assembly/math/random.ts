// A counter-based SplitMix64 generator (Steele, Lea and Flood, 2014), used for all seeded randomness.
//
// A stream is identified by an integer key below 2⁵³, and sample i depends only on the key and i. There is no state to
// store or serialize, and all builds give bit-identical results.

import { log } from './log';
import { getAddress } from './simd';

const GOLDEN_GAMMA: u64 = 0x9e3779b97f4a7c15;
const TWO_TO_MINUS_53: f64 = 1.1102230246251565e-16;

function hashBits(bits: u64): u64 {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/**
 * Returns sample `position` of stream `key` as an integer below 2⁵³, which is also the key of an independent stream.
 */
export function deriveRandomKey(key: f64, position: f64): f64 {
  return <f64>(<i64>(hashBits(hashBits(<i64>key) + <u64>(<i64>position + 1) * GOLDEN_GAMMA) >> 11));
}

function drawUniform(key: f64, position: f64): f64 {
  return deriveRandomKey(key, position) * TWO_TO_MINUS_53;
}

/** Writes `count` samples, uniform in [0, 1), to `out`, starting at `firstPosition` in stream `key`. */
export function fillUniform(key: f64, firstPosition: f64, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<f64>(getAddress(out, i), drawUniform(key, firstPosition + i));
}

/**
 * Like `fillUniform`, for standard normal samples (Marsaglia's polar method). Each sample uses a separate rejection
 * stream.
 */
export function fillNormal(key: f64, firstPosition: f64, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const rejectionKey = deriveRandomKey(key, firstPosition + i);
    let x: f64 = 0;
    let squaredRadius: f64 = 0;
    for (let position: f64 = 0; squaredRadius === 0 || squaredRadius >= 1; position += 2) {
      x = 2 * drawUniform(rejectionKey, position) - 1;
      const y = 2 * drawUniform(rejectionKey, position + 1) - 1;
      squaredRadius = x * x + y * y;
    }
    store<f64>(getAddress(out, i), x * sqrt((-2 * log(squaredRadius)) / squaredRadius));
  }
}

/**
 * Returns entry `position` of an infinite sequence of random permutations of 0 to count − 1, one per epoch. No
 * permutation is stored, so the cost is independent of `count`.
 */
export function getShuffledIndex(key: f64, count: i32, position: f64): i32 {
  const epoch = <i64>position / count;
  const epochKey = hashBits(<i64>key + <u64>epoch * GOLDEN_GAMMA);
  // A Feistel network permutes the integers of `bitCount` bits. Cycle walking restricts that permutation to the
  // integers below `count` (Black and Rogaway, 2002).
  const bitCount = max(4, 32 - clz(count - 1));
  const lowBitCount = bitCount >> 1;
  let index = <u32>(<i64>position - epoch * count);
  do {
    for (let round: u64 = 0; round < 6; round++) {
      const lowBits = index & ((1 << lowBitCount) - 1);
      const roundHash = <u32>(hashBits(epochKey + (round << 32) + lowBits) >> (64 - bitCount + lowBitCount));
      index = (lowBits << (bitCount - lowBitCount)) | ((index >> lowBitCount) ^ roundHash);
    }
  } while (index >= <u32>count);
  return index;
}
