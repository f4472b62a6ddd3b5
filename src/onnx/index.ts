export { type ExportableModel, type OnnxOptions, toOnnx } from './to-onnx.ts';
