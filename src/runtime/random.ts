import { createIntegerValidator, type Validator } from '../utils/validation.ts';
import { compute } from './compute.ts';

/** Validates every `seed` option. */
export const seedValidator: Validator = createIntegerValidator(0);

const BUFFER_SIZE = 256;

/** Positions in the seed's stream from which the keys of the substreams are derived. */
const UNIFORM_STREAM = 0;
const NORMAL_STREAM = 1;
const CHILD_STREAM = 2;

function deriveKey(key: number, position: number): number {
  return compute({ flops: 0 }, ({ kernels }) => kernels.deriveRandomKey(key, position));
}

/** Returns the samples of one stream sequentially, generating BUFFER_SIZE of them per engine call. */
class BufferedStream {
  private buffer: Float64Array = new Float64Array(0);
  private position = 0;
  private readonly kernelName: 'fillUniform' | 'fillNormal';
  private readonly key: number;

  constructor(kernelName: 'fillUniform' | 'fillNormal', key: number) {
    this.kernelName = kernelName;
    this.key = key;
  }

  next(): number {
    const index = this.position % BUFFER_SIZE;
    if (index === 0) this.refill();
    this.position++;
    return this.buffer[index];
  }

  private refill(): void {
    this.buffer = compute({ flops: 0 }, (workspace) => {
      const out = workspace.alloc(BUFFER_SIZE);
      workspace.kernels[this.kernelName](this.key, this.position, out, BUFFER_SIZE);
      return workspace.copyOut(out, BUFFER_SIZE);
    });
  }
}

/** A seeded random number generator, bit-identical across JavaScript engines and builds. */
export class Random {
  private uniformStream?: BufferedStream;
  private normalStream?: BufferedStream;
  readonly seed: number;

  /** `seed` is an integer from 0 to 2⁵³ − 1. Consecutive seeds give independent streams. */
  constructor(seed: number) {
    this.seed = seed;
  }

  /** Returns a uniform sample in [0, 1). */
  nextUniform(): number {
    this.uniformStream ??= new BufferedStream('fillUniform', deriveKey(this.seed, UNIFORM_STREAM));
    return this.uniformStream.next();
  }

  /** Returns a uniform integer in [0, upperBound). */
  nextInteger(upperBound: number): number {
    return Math.floor(this.nextUniform() * upperBound);
  }

  /** Returns a standard normal sample. */
  nextNormal(): number {
    this.normalStream ??= new BufferedStream('fillNormal', deriveKey(this.seed, NORMAL_STREAM));
    return this.normalStream.next();
  }

  /** Shuffles `items` in place (Fisher–Yates), and returns it. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.nextInteger(i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }

  /**
   * Returns an independent generator that depends only on `seed` and `label` (a string or an integer), not on earlier
   * samples.
   */
  deriveStream(label: string | number): Random {
    let seed = deriveKey(this.seed, CHILD_STREAM);
    for (const character of String(label)) seed = deriveKey(seed, character.codePointAt(0) as number);
    return new Random(seed);
  }
}
