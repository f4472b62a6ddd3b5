import { describe, expect, test } from 'vitest';
import { compute } from '../../src/runtime/compute.ts';
import { Random } from '../../src/runtime/random.ts';

const drawSamples = (count, next) => Array.from({ length: count }, next);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe('Random and its kernels', () => {
  test('deriveRandomKey matches the SplitMix64 reference outputs', () => {
    // The published first outputs for state 0, truncated to 53 bits.
    const expected = [0xe220a8397b1dcdafn, 0x6e789e6aa1b965f4n, 0x06c45d188009454fn].map((bits) => Number(bits >> 11n));
    expect(compute({ flops: 0 }, ({ kernels }) => [0, 1, 2].map((i) => kernels.deriveRandomKey(0, i)))).toEqual(
      expected,
    );
  });

  test('fillNormal is bit-identical with and without FMA', () => {
    const drawNormals = (reproducible) =>
      compute({ flops: 0, reproducible }, (workspace) => {
        const out = workspace.alloc(1000);
        workspace.kernels.fillNormal(7, 0, out, 1000);
        return workspace.copyOut(out, 1000);
      });
    expect(drawNormals(false)).toEqual(drawNormals(true));
  });

  test('nextUniform and nextNormal return distinct samples with the expected moments', () => {
    const random = new Random(1);
    const uniforms = drawSamples(100_000, () => random.nextUniform());
    const normals = drawSamples(100_000, () => random.nextNormal());
    expect(new Set([...uniforms, ...normals]).size).toBe(200_000);
    expect(uniforms.every((u) => u >= 0 && u < 1)).toBe(true);
    expect(mean(uniforms)).toBeCloseTo(0.5, 2);
    expect(Math.abs(mean(normals))).toBeLessThan(0.012);
    expect(Math.abs(mean(normals.map((z) => z * z)) - 1)).toBeLessThan(0.02);
    expect(mean(normals.map((z) => Number(Math.abs(z) > 1.959964)))).toBeCloseTo(0.05, 2);
  });

  test('shuffle and getShuffledIndex generate all permutations with equal probability', () => {
    const random = new Random(2);
    const shuffleWithKernel = (_, epoch) =>
      compute({ flops: 0 }, ({ kernels }) =>
        [0, 1, 2].map((i) => kernels.getShuffledIndex(2, 3, 3 * epoch + i)).join(''),
      );
    for (const orders of [
      drawSamples(6000, () => random.shuffle([0, 1, 2]).join('')),
      drawSamples(6000, shuffleWithKernel),
    ]) {
      for (const order of ['012', '021', '102', '120', '201', '210']) {
        expect(Math.abs(orders.filter((candidate) => candidate === order).length - 1000)).toBeLessThan(120);
      }
    }
  });

  test('deriveStream depends only on the seed and the label', () => {
    const advancedGenerator = new Random(3);
    advancedGenerator.nextUniform();
    expect(advancedGenerator.deriveStream('folds').nextUniform()).toBe(
      new Random(3).deriveStream('folds').nextUniform(),
    );
    const generators = [
      advancedGenerator,
      advancedGenerator.deriveStream('folds'),
      advancedGenerator.deriveStream('fold'),
      advancedGenerator.deriveStream(1),
      new Random(4).deriveStream(1),
    ];
    expect(new Set(generators.map((random) => random.nextUniform())).size).toBe(generators.length);
  });

  test.each([1, 2, 16, 17, 400, 1025])('getShuffledIndex returns each of %i indices once per epoch', (count) => {
    const epochIndices = compute({ flops: 0 }, ({ kernels }) =>
      drawSamples(count, (_, i) => kernels.getShuffledIndex(5, count, count * 2 ** 33 + i)),
    );
    expect(epochIndices.toSorted((a, b) => a - b)).toEqual(drawSamples(count, (_, i) => i));
  });
});
