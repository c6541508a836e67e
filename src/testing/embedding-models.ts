// Models small enough to reason about: each topic is one dimension, and a word points along its topic.
import { json } from 'node:stream/consumers';
import { serveForTest } from './local-server.js';

const TOPICS = [
  ['car', 'automobile', 'engine'],
  ['dog', 'puppy', 'bark'],
  ['money', 'invoice', 'cash'],
];

function vectorOf(words: string[], dimension: number) {
  return Array.from({ length: dimension }, (_, axis) => words.filter((word) => TOPICS[axis]?.includes(word)).length);
}

/** The files of a static model in Model2Vec's layout. */
export function staticModelFiles(dimension: number, dtype: 'F32' | 'F16' = 'F32') {
  const tokens = ['[UNK]', ...TOPICS.flat()];
  const values = tokens.flatMap((token) => vectorOf([token], dimension));
  const HALF_ONE = 0x3c00;
  const table = Buffer.from(
    (dtype === 'F32' ? Float32Array.from(values) : Uint16Array.from(values, (value) => value * HALF_ONE)).buffer,
  );
  const header = Buffer.from(
    JSON.stringify({ embeddings: { dtype, shape: [tokens.length, dimension], data_offsets: [0, table.length] } }),
  );
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
    },
  };
  return {
    'tokenizer.json': JSON.stringify(tokenizer),
    'model.safetensors': Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, table]),
  };
}

/** An OpenAI-compatible endpoint. Change `dimension`, `status` or `gate` while it runs. */
export async function embeddingEndpoint() {
  const state = {
    dimension: 256,
    status: 200,
    gate: Promise.resolve(),
    requests: [] as { input: string[]; model: string; authorization?: string }[],
    baseUrl: '',
  };
  const origin = await serveForTest(async (request, response) => {
    const body = (await json(request)) as { input: string[]; model: string };
    state.requests.push({ ...body, authorization: request.headers.authorization });
    await state.gate;
    const data = body.input.map((text, index) => ({
      index: index || undefined,
      embedding: vectorOf(text.split(/\W+/), state.dimension),
    }));
    // The order of `data` is not promised, only its `index`, which Gemini leaves out where it is 0.
    response
      .writeHead(request.url === '/v1/embeddings' ? state.status : 404)
      .end(JSON.stringify({ data: data.reverse() }));
  });
  return Object.assign(state, { baseUrl: `${origin}/v1` });
}

/** A model hub that serves one model, at `main` and at its commit. Like the real one, it refuses any other with 401. */
export async function modelHub(name: string, commit: string, files: Record<string, string | Buffer>, token?: string) {
  const downloads: string[] = [];
  const url = await serveForTest((request, response) => {
    const [, revision, path = ''] = new RegExp(`^/${name}/resolve/(main|${commit})/(.+)`).exec(request.url!) ?? [];
    const isAllowed = !token || request.headers.authorization === `Bearer ${token}`;
    if (!revision || !isAllowed) return response.writeHead(401).end();
    if (!files[path]) return response.writeHead(404).end();
    if (request.method === 'GET') downloads.push(`${revision}/${path}`);
    return response.writeHead(200, { 'x-repo-commit': commit }).end(files[path]);
  });
  return { url, downloads };
}
