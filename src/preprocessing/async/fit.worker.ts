import { serveRequests } from '../../runtime/worker-pool/serve.ts';
import { findTransferables } from '../../runtime/worker-pool/transferables.ts';
import { handleFitRequest } from './fit-handler.ts';

serveRequests(() => handleFitRequest, findTransferables);
