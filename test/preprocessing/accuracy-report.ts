// Prints the tables of docs/accuracy.md.
import { madeWith, measureErrors, references } from './high-precision.ts';

const measurements = Object.keys(references).map((name) => ({
  name,
  spheringErrors: measureErrors(name),
  ...references[name],
}));
console.log(madeWith);
for (const [metricIndex, metric] of ['eigenvalues', 'whitening'].entries()) {
  console.log(`\n| ${metric} | sphering | NumPy | scikit-learn | scikit-learn, full SVD |\n|---|---|---|---|---|`);
  for (const { name, ours, peers } of measurements) {
    const errors = [ours[metric], ...Object.values(peers).map((peerErrors) => peerErrors[metricIndex])];
    console.log(`| ${name} | ${errors.map((value) => value.toExponential(0).replace('+', '')).join(' | ')} |`);
  }
}
