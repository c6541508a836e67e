// Exits 0 if the server is up and no circuit breaker is open. Usage: node scripts/health-check.mjs [port]
const port = process.argv[2] ?? process.env.CODE_RESEARCH_PORT ?? 1987;
const token = process.env.CODE_RESEARCH_TOKEN;

try {
  const response = await fetch(`http://127.0.0.1:${port}/health`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    signal: globalThis.AbortSignal.timeout(3000),
  });
  const { name, version, uptime, circuits } = await response.json();
  if (name !== 'code-research') throw new Error(`the reply (${response.status}) is not its health report`);
  const open = Object.keys(circuits).filter((family) => circuits[family].state === 'open');
  console.log(`code-research ${version} on port ${port}, up ${uptime} s; open breakers: ${open.join(', ') || 'none'}`);
  process.exitCode = open.length > 0 ? 1 : 0;
} catch (error) {
  console.error(`No code-research server on port ${port}: ${error.message}. Start one with "npm start".`);
  process.exitCode = 1;
}
