import { deserializeEnsemble } from '../../ensemble/serialization.ts';
import { serveRequests } from '../../runtime/worker-pool/serve.ts';
import { type BatchPredictor, createBatchPredictor, type PredictionRequest } from './prediction-handler.ts';

serveRequests(() => {
  let predictBatch: BatchPredictor | undefined;
  return ({ model, options, frame }: PredictionRequest) => {
    predictBatch ??= createBatchPredictor(deserializeEnsemble(model).ensemble, options);
    return predictBatch(frame);
  };
});
