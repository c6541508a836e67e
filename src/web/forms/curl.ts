const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export interface ToolRequest {
  path: string;
  headers: Record<string, string>;
  body: object;
}

/** For a POSIX shell. A token is piped in from its file, so that it is in no argument, history or clipboard. */
export function curlCommand({ path, headers, body }: ToolRequest, tokenFile?: string): string {
  return [
    ...(tokenFile ? [`sed 's/^/Authorization: Bearer /' ${quoted(tokenFile)} | curl -s -H @-`] : ['curl -s']),
    ...Object.entries(headers).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    quoted(location.origin + path),
    `-d ${quoted(JSON.stringify(body))}`,
  ].join(' ');
}
