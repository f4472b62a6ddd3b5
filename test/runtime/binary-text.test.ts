import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeBinaries } from '../../scripts/embed.ts';
import { decodeBinary } from '../../src/runtime/wasm/binary-text.ts';

describe('decodeBinary', () => {
  test('round-trips any pair of encoded binaries', async () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0x20, 0x22));
    const binary = fc
      .array(byte, { minLength: 1, maxLength: 2000, size: 'max' })
      .map((bytes) => Uint8Array.from(bytes));
    await fc.assert(
      fc.property(fc.record({ noFma: binary, fma: binary }), (binaries) => {
        const texts = encodeBinaries(binaries);
        for (const name of ['noFma', 'fma']) expect(decodeBinary(texts, name)).toEqual(binaries[name]);
      }),
    );
  });
});
