// Reference values are from test/fixtures/network.py (NumPy, mpmath) and test/fixtures/pytorch.py (PyTorch).
import { describe, expect, test } from 'vitest';
import { digits } from '../../src/datasets/index.ts';
import { Mlp, toRows } from '../../src/index.ts';
import { mapEntries, readFixture, toColumn } from '../preprocessing/inputs.ts';
import { expectClose } from '../preprocessing/oracles.ts';

const { runs, functions } = JSON.parse(readFixture('network.json'));
const data = digits();
const x = mapEntries(toRows(data.x).slice(0, 400), (pixel) => pixel / 16);
const labels = data.y.slice(0, 400);
const oneHot = Array.from(labels, (label) => Array.from({ length: 10 }, (_, j) => Number(j === label)));
const generateParameter = (_, i) => (((i * i * 7919) % 10_007) - 5003) / 30_000;

describe.each([true, false])('Mlp with reproducible %s', (reproducible) => {
  test.each(runs)('$options.steps steps of $options.optimizer on $network.layers match NumPy', (run) => {
    const net = new Mlp({ ...run.network, reproducible });
    net.parameters.set(net.parameters.map(generateParameter));
    const { losses } = net.train(x, net.loss === 'mse' ? oneHot : labels, run.options);
    expectClose([losses], [run.losses], 1e-11);
  });

  test.each(JSON.parse(readFixture('pytorch.json')))('$name matches PyTorch in training and inference', (run) => {
    const net = new Mlp({ ...run.network, reproducible });
    net.parameters.set(net.parameters.map(generateParameter));
    for (const { gains } of net.operations) gains?.set(gains.map((gain) => gain + 1));
    const y = net.loss === 'mse' ? oneHot : labels;
    const losses = run.calls.flatMap((options) => [...net.train(x, y, options).losses]);
    expectClose([losses], [run.losses], 1e-9);
    expect(net.evaluate(x, y).loss).toBeCloseTo(run.evaluated, 7);
  });

  function createIdentityNetwork(layers, activation) {
    const net = new Mlp({ layers, activation, init: 0, reproducible });
    net.parameters[0] = 1;
    return net;
  }

  const networkFunctions = {
    tanh: (x) => createIdentityNetwork([1, 1, 2], 'tanh').activations([[x]])[0].data[0],
    sigmoid: (x) => createIdentityNetwork([1, 1, 2], 'sigmoid').activations([[x]])[0].data[0],
    // Below −40, the softmax of (x, 0) divides by exactly 1.
    exp: (x) => createIdentityNetwork([1, 2]).probabilities([[x]]).data[0],
    log: (classCount) => createIdentityNetwork([1, classCount]).evaluate([[0]], [0]).loss,
  };

  test.each([
    ['tanh', 4],
    ['sigmoid', 4],
    ['exp', 2],
    ['log', 2],
  ])('%s is within %i ulps', (name, maxUlps) => {
    for (const [x, nearest, remainder] of functions[name]) {
      const ulp = 2 ** (Math.floor(Math.log2(Math.abs(nearest))) - 52);
      expect(Math.abs((networkFunctions[name](x) - nearest) / ulp - remainder), `at ${x}`).toBeLessThan(maxUlps);
    }
  });

  test('tanh is odd and bounded by 1', () => {
    const net = createIdentityNetwork([1, 1, 2], 'tanh');
    const points = Array.from({ length: 5000 }, (_, i) => (i + 1) / 200);
    const [positive, negative] = [1, -1].map(
      (sign) => net.activations(toColumn(...points.map((x) => sign * x)))[0].data,
    );
    expect(negative).toEqual(positive.map((value) => -value));
    expect(Math.max(...positive)).toBe(1);
  });
});
