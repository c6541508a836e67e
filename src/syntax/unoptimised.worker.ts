// V8's flags apply to all modules alike. But it never optimises one that a thread with a debugger holds, whichever
// thread runs it. The session is within this thread: it opens no port and pauses nothing.
import { Session } from 'node:inspector';

const session = new Session();
session.connect();
session.post('Debugger.enable');

/** So that none is collected here while another thread still runs it. */
const held: WebAssembly.Module[] = [];

export default async function compile(bytes: Uint8Array): Promise<WebAssembly.Module> {
  const module = await WebAssembly.compile(bytes);
  held.push(module);
  return module;
}
