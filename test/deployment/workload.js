/** Runs saved models through the built package. Every runtime runs this file, and Node supplies the expected results. */
import { configure, describeEngine, fitAsync, matmul, Predictor, Preprocessor } from '../../dist/index.js';

function runModels({ predictor, preprocessor, records }) {
  const model = Predictor.fromJSON(predictor);
  const transform = Preprocessor.fromJSON(preprocessor);
  return {
    predictions: model.predict(records),
    probabilities: [...model.probabilities(records).data],
    transformed: [...transform.transform(records).data],
  };
}

/** The input is large enough for the worker pool, and for the thread pool where there is one. */
async function runLargeCalls() {
  const x = { rows: 3000, cols: 300, data: Float64Array.from({ length: 9e5 }, (_, i) => ((i * i) % 10_007) % 101) };
  const transform = await fitAsync(x, 'zca', { reproducible: true });
  const outputs = [await transform.transformAsync(x), transform.transform(x), transform.transform(x)];
  return outputs.map(({ data }) => data.reduce((sum, value, i) => sum + value * (i % 7)));
}

function probeEngine() {
  configure({ wideVectors: true });
  const { fused, wide } = describeEngine();
  configure({ wideVectors: false });
  // The exact product is 2⁻⁶⁰. It is 0 if its terms are rounded.
  const [product] = matmul([[-1 - 2 ** -29, 1 + 2 ** -30]], [[1], [1 + 2 ** -30]]).data;
  return { fused, wide, isProductExact: product !== 0 };
}

export async function runWorkload({ reproducibleModels, defaultModels }) {
  return {
    reproducibleResults: runModels(reproducibleModels),
    defaultResults: runModels(defaultModels),
    checksums: await runLargeCalls(),
    engine: probeEngine(),
  };
}
