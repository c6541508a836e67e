import { Interruption, messageOf } from '../../platform/errors.js';
import { Services } from '../../platform/services.js';
import { explained } from '../../platform/system-faults.js';
import type { Application } from '../application.js';
import { print, table } from '../output.js';
import { type Check, checks, type Finding } from './checks.js';

export async function doctor(app: Application, json?: boolean): Promise<void> {
  const services = new Services(app.environment);
  const findings = await Promise.all(checks.map((check) => runCheck(check, services, app))).finally(() =>
    services.close(),
  );
  const rows = findings.flat();
  if (rows.some(({ state }) => state === 'FAILED')) process.exitCode = 1;
  print(json ? JSON.stringify(rows) : table(rows.map(({ state, part, detail }) => [state, part, detail])));
}

async function runCheck(
  { part, mend, run }: Check,
  services: Services,
  app: Application,
): Promise<Required<Finding>[]> {
  try {
    return [await run(services, app)].flat().map((finding) => ({ part, ...finding }));
  } catch (error) {
    const known = explained(error);
    if (known !== error && !(known instanceof Interruption))
      return [{ part, state: 'FAILED', detail: messageOf(known) }];
    const cause = messageOf(error).split('\n')[0]?.replace(/\.$/, '');
    return [{ part, state: 'FAILED', detail: `${cause}. ${mend}` }];
  }
}
