import { serveRequests } from '../../runtime/worker-pool/serve.ts';
import { createJobHandler } from './handler.ts';
import { createJobs } from './jobs.ts';

serveRequests(() => createJobHandler(createJobs()));
