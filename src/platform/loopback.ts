const LOCAL_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

/** Whether an address or a host, with or without its port, is this machine's own. */
export function isLoopback(address: string): boolean {
  return address === '::1' || LOCAL_HOST.test(address);
}
