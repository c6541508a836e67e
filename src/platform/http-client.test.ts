import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listenForTest } from '../testing/cli.js';
import { localServer } from '../testing/local-server.js';
import { openProject } from '../testing/project.js';
import { httpClient, readBody } from './http-client.js';
import { ModelEndpoint } from './model-endpoint.js';

/** A proxy that leads every tunnel to one local server. The client goes round a proxy for 127.0.0.1, so it is asked for `.2`. */
async function behindProxy(noProxy: string) {
  const origin = await localServer(() => ({ body: { answer: 'ok' } }));
  const { port } = new URL(origin.url);
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', async (request, socket) => {
    tunnels.push(request.url!);
    const target = connect(Number(port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    await once(target, 'connect');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(target).pipe(socket);
  });
  const variables = { http_proxy: `127.0.0.1:${await listenForTest(proxy)}`, https_proxy: '', no_proxy: noProxy };
  return { ...openProject({}, { variables }), tunnels, host: `127.0.0.2:${port}`, origin };
}

test("a model's requests go through the user's proxy, which needs no scheme", async () => {
  const { services, tunnels, host } = await behindProxy('');
  const endpoint = new ModelEndpoint('chat', { baseUrl: `http://${host}/v1` }, services);
  expect(await endpoint.post('chat/completions', {}, new AbortController().signal)).toEqual({ answer: 'ok' });
  expect(tunnels).toEqual([host]);
});

test.each(['*', 'example.test,*'])('NO_PROXY=%s turns the proxy off', async (noProxy) => {
  const { services, tunnels, host, origin } = await behindProxy(noProxy);
  const request = { upstream: 'The server', timeoutMs: 5000, signal: new AbortController().signal };
  const get = (url: string) => services.get(httpClient).send({ ...request, url });
  await expect(get(`http://${host}/`)).rejects.toThrow('The server cannot be reached');
  expect(String(await readBody(await get(origin.url)))).toBe('{"answer":"ok"}');
  expect(tunnels).toEqual([]);
});
