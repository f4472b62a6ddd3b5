import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Mlp } from '../../src/index.ts';
import { matrix } from '../../src/linalg/matrix.ts';
import { FrozenMlp } from '../../src/nn/frozen-mlp.ts';
import { Network } from '../../src/nn/network.ts';
import { createOptimizerState } from '../../src/nn/optimizers.ts';
import { serializeNetwork } from '../../src/nn/serialization.ts';
import { compute } from '../../src/runtime/compute.ts';
import { deserialize, serialize } from '../../src/utils/serialization.ts';
import { matchError } from '../errors.ts';
import { readFixture } from '../preprocessing/inputs.ts';
import { expectClose } from '../preprocessing/oracles.ts';
import { hashResumedTraining, serializeState, smallDataset } from './test-data.ts';

const { x, y } = smallDataset;
const options = { steps: 30, learningRate: 0.05, optimizer: 'adam', batchSize: 8 };
const savedText = readFixture('saved/mlp-v1.json');
const format = { kind: 'Mlp', version: 1 };

test('a version 1 network loads and resumes training like an uninterrupted one', () => {
  const uninterruptedNet = new Mlp({ layers: [5, 4, 3], activation: 'sigmoid', seed: 7, reproducible: true });
  uninterruptedNet.train(x, y, options);
  const loadedNet = Mlp.fromJSON(savedText);
  expectClose([loadedNet.parameters], [uninterruptedNet.parameters], 1e-12);
  expectClose([loadedNet.train(x, y, options).losses], [uninterruptedNet.train(x, y, options).losses], 1e-12);
});

test.each([1, 2].flatMap((version) => JSON.parse(readFixture(`saved/mlp-v${version}-runs.json`))))(
  'version $saved.version results are bit-identical to its release: $saved.layers, $options.optimizer, reproducible $saved.reproducible',
  ({ saved, options, digest }) => {
    expect(hashResumedTraining(Mlp.fromJSON(saved), options)).toBe(digest);
  },
);

test('FrozenMlp matches Mlp in inference, and serializes without optimizer state', () => {
  const net = new Mlp({ layers: [5, 4, 3], normalization: 'batch', dropout: 0.2 });
  net.train(x, y, options);
  const frozen = FrozenMlp.fromJSON(net.toJSON());
  const { rows, data } = matrix(x);
  const probabilities = compute({ flops: 0 }, (workspace) =>
    workspace.copyOut(frozen.runInWorkspace(workspace, workspace.copyIn(data), 0, rows), 3 * rows),
  );
  expect(probabilities).toEqual(net.probabilities(x).data);
  expect(frozen.toJSON().training.moments).toEqual([]);
  net.resetOptimizer();
  expect(frozen.toJSON()).toEqual(net.toJSON());
});

test('fromJSON rejects a negative running variance', () => {
  const net = new Mlp({ layers: [5, 4, 3], normalization: 'batch' });
  net.operations[1].variance[2] = -1;
  expect(() => Mlp.fromJSON(net.toJSON())).toThrow(
    matchError('BAD_FILE', 'savedDataCorrupt', { reason: [expect.stringContaining('variance'), expect.any(String)] }),
  );
});

test('networks loaded from one object share no state', () => {
  const saved = new Mlp({ layers: [5, 1], loss: 'mse', activation: 'relu' }).toJSON();
  const [trainedCopy, untouchedCopy] = [Mlp.fromJSON(saved), Mlp.fromJSON(saved)];
  trainedCopy.train(x, y, options);
  expect(untouchedCopy.toJSON()).toEqual(saved);
  expect([untouchedCopy.layers, untouchedCopy.activation, untouchedCopy.loss]).toEqual([[5, 1], 'relu', 'mse']);
});

test('fromJSON rejects a newer version or a different format', () => {
  expect(() => Mlp.fromJSON({ ...JSON.parse(savedText), version: 3 })).toThrow(matchError('NEWER_FORMAT'));
  expect(() => Mlp.fromJSON({ layers: [1, 2] })).toThrow(
    matchError('BAD_FILE', 'savedFormatMismatch', { kind: 'Mlp' }),
  );
});

test('fromJSON rejects truncated or corrupted text, unless it decodes to the same state', async () => {
  const intactState = serializeState(Mlp.fromJSON(savedText));
  await fc.assert(
    fc.property(
      fc.nat(savedText.length - 1),
      fc.constantFrom('7', 'A', '"', ''),
      fc.boolean(),
      (offset, character, isTruncated) => {
        let loadedNet: Mlp;
        try {
          loadedNet = Mlp.fromJSON(
            savedText.slice(0, offset) + character + (isTruncated ? '' : savedText.slice(offset + 1)),
          );
        } catch (error) {
          return ['BAD_FILE', 'NEWER_FORMAT'].includes(error.code);
        }
        return serializeState(loadedNet) === intactState;
      },
    ),
  );
});

const { training } = deserialize(format, savedText);

test.each([
  { layers: [5, 5, 3] },
  { layers: [1e9, 1e9] },
  { layers: [38, 1] },
  { activation: 'gelu' },
  { activation: ['relu', 'relu'] },
  { normalization: 'batch' },
  { dropout: 1 },
  { statistics: new Float64Array(8) },
  { seed: undefined },
  { parameters: new Float64Array(39).fill(NaN) },
  { training: undefined },
  { training: { ...training, optimizer: 'momentum' } },
  { training: { ...training, position: -1 } },
])('fromJSON rejects inconsistent fields despite a valid checksum: %#', (overrides) => {
  expect(() => Mlp.fromJSON(serialize(format, { ...deserialize(format, savedText), ...overrides }))).toThrow(
    matchError('BAD_FILE'),
  );
});

test('serializeNetwork throws TOO_LARGE and suggests resetOptimizer when the Adam state exceeds the size limit', () => {
  const network = new Network({ layers: [4130, 4130] });
  network.state = { ...network.state, ...createOptimizerState('adam', network.parameters.length) };
  expect(() => serializeNetwork(network)).toThrow(
    matchError('TOO_LARGE', 'byteLimitExceeded', {
      hint: [expect.stringContaining('resetOptimizer'), expect.any(String)],
    }),
  );
});
