import { fitPcaWhitening, matmul, standardize, svd, symmetricEigen, train } from '../../src/reference/index.ts';
import { createTimingJob } from '../jobs/timer.ts';

export default createTimingJob(({ reusesOutput }) => ({
  matmul,
  eigen: symmetricEigen,
  svd,
  whiten: (x, components) => fitPcaWhitening(x, components)(x),
  project: fitPcaWhitening,
  standardize: (x, out) => standardize(x, reusesOutput ? out : undefined),
  train(initialParameters, x, y, training) {
    const parameters = initialParameters.slice();
    train(parameters, x, y, training);
    return parameters;
  },
}));
