import {
  cholesky,
  configure,
  describeEngine,
  fit,
  inverse,
  lstsq,
  Mlp,
  matmul,
  qr,
  solve,
  svd,
  symmetricEigen,
} from 'sphering';
import { createTimingJob } from '../jobs/timer.ts';
import type { Implementation } from './implementation.ts';

const networkCache = new Map<string, Mlp>();

export const spheringImplementation: Implementation = {
  preservesSmallEigenvalues: true,
  matmul,
  eigen: symmetricEigen,
  svd,
  solve,
  inverse,
  cholesky,
  qr,
  lstsq: (a, b) => lstsq(a, b).solution,
  whiten: (x, components) => fit(x, { method: 'pca-whiten', components }).transform(x),
  project(x, components) {
    const preprocessor = fit(x, { method: 'pca-whiten', components });
    return (row) => preprocessor.transform(row);
  },
  standardize: (x, out) => fit(x, 'standardize').transform(x, { out }),
  train(initialParameters, x, y, { layers, ...options }) {
    // Cache the network to exclude random initialization from the timing, as it is for the peers.
    const net = networkCache.getOrInsertComputed(layers.join(), () => new Mlp({ layers }));
    net.parameters.set(initialParameters);
    net.train(x, y, options);
    return net.parameters;
  },
};

export default createTimingJob(({ threads, wideVectors }) => {
  configure({ threads, wideVectors });
  if (wideVectors && !describeEngine().wide) return {};
  return spheringImplementation;
});
