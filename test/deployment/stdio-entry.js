/** The entry point for Deno and Bun: reads the workload's input from stdin, and prints its result. */
import process from 'node:process';
import { json } from 'node:stream/consumers';
import { runWorkload } from './workload.js';

process.stdout.write(JSON.stringify(await runWorkload(await json(process.stdin))));
