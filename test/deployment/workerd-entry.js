/** The entry point for workerd. It computes nothing until a request arrives. */
import { runWorkload } from './workload.js';

export default {
  fetch: async (request) =>
    runWorkload(await request.json()).then(
      (result) => Response.json(result),
      (error) => new Response(error.stack, { status: 500 }),
    ),
};
