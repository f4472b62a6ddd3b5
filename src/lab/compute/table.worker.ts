import { serveRequests } from '../../runtime/worker-pool/serve.ts';
import * as jobs from '../sections/data/jobs.ts';
import { createJobHandler } from './handler.ts';

serveRequests(() => createJobHandler(jobs));
