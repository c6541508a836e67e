import { shellWord } from '../ui/format.js';

export interface ToolRequest {
  path: string;
  headers: Record<string, string>;
  body: object;
}

/** For a POSIX shell. A token is piped in from its file, so that it is in no argument, history or clipboard. */
export function curlCommand({ path, headers, body }: ToolRequest, tokenFile?: string): string {
  return [
    ...(tokenFile ? [`sed 's/^/Authorization: Bearer /' ${shellWord(tokenFile)} | curl -s -H @-`] : ['curl -s']),
    ...Object.entries(headers).map(([name, value]) => `-H ${shellWord(`${name}: ${value}`)}`),
    shellWord(location.origin + path),
    `-d ${shellWord(JSON.stringify(body))}`,
  ].join(' ');
}
