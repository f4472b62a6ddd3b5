/** Transforms the chunks of `transformAsync`, on a worker or on the calling thread. */
import type { RequestHandler } from '../../runtime/worker-pool/service.ts';
import { InputRows, type PreprocessorInput } from '../input/input-rows.ts';
import { Pipeline } from '../pipeline/pipeline.ts';
import { compileForward, type Transform } from '../pipeline/transform.ts';

export interface TransformRequest {
  /** The same object in all requests of a call, so that each worker receives it once. */
  transform: Transform;
  chunk: PreprocessorInput;
  isFloat32: boolean;
}

export type TransformReply = Float64Array | Float32Array;

/** Each handler serves one call. It creates its pipeline on the first request, unless `getPipeline` supplies one. */
export function createTransformHandler(getPipeline?: () => Pipeline): RequestHandler<TransformRequest, TransformReply> {
  let pipeline: Pipeline | undefined;
  return ({ transform, chunk, isFloat32 }) => {
    pipeline ??=
      getPipeline?.() ??
      new Pipeline(
        compileForward(transform).flatMap(({ operations }) => operations),
        transform.inputWidth,
        transform.reproducible,
      );
    const input = new InputRows(chunk, { caller: 'transformAsync', name: 'x' });
    const data = new (isFloat32 ? Float32Array : Float64Array)(input.rowCount * pipeline.outputWidth);
    pipeline.run(input, { data });
    return data;
  };
}
