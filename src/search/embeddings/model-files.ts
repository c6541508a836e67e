// Where a model keeps its files, in a folder and on Hugging Face alike.
export interface ModelLayout {
  kind: 'static' | 'onnx';
  weights: string;
  tokenizer: string;
}

/** The first that a model has is used. ONNX comes before `model.safetensors`, which a transformer may have too. */
export const LAYOUTS: ModelLayout[] = [
  { kind: 'static', weights: '0_StaticEmbedding/model.safetensors', tokenizer: '0_StaticEmbedding/tokenizer.json' },
  { kind: 'onnx', weights: 'onnx/model_quantized.onnx', tokenizer: 'tokenizer.json' },
  { kind: 'static', weights: 'model.safetensors', tokenizer: 'tokenizer.json' },
];

export const LAYOUT_HELP = `tokenizer.json with one of ${LAYOUTS.map(({ weights }) => weights).join(', ')}`;
