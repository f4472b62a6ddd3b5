import { serveRequests } from '../runtime/worker-pool/serve.ts';
import { createFitHandler } from './fit/fit-and-score.ts';

serveRequests(() => createFitHandler((network, x, y, options) => network.train(x, y, options)));
