import { serveRequests } from '../../runtime/worker-pool/serve.ts';
import { findTransferables } from '../../runtime/worker-pool/transferables.ts';
import { createTransformHandler } from './transform-handler.ts';

serveRequests(createTransformHandler, findTransferables);
